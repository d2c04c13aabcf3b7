[
  (block)
  (metadata)
] @fold
