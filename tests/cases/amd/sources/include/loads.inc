.set value, 4
.macro fetch dst
  ds_read_b32 v[\dst], v0
.endm
