[(block) (embedded_code) (comment_block)] @fold
