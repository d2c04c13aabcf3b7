s_nop 0
ds_read_b32 v4, v0
