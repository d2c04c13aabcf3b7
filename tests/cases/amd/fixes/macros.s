=== gfx900: before the call, where the load is outside it
.macro use reg
  v_nop
  v_mov_b32 v5, \reg
.endm
  ds_read_b32 v2, v0
  ds_read_b32 v3, v0 offset:4
  use v2 ; expect: missing-wait
--- fixed
.macro use reg
  v_nop
  v_mov_b32 v5, \reg
.endm
  ds_read_b32 v2, v0
  ds_read_b32 v3, v0 offset:4
  s_waitcnt lgkmcnt(1)
  use v2

=== gfx900: in the body, with a count that is safe for every call
.macro fetch more
  ds_read_b32 v2, v0
  .rept \more
    ds_write_b32 v0, v1
  .endr
  v_mov_b32 v5, v2
.endm
  fetch 3 ; expect: missing-wait needs lgkmcnt(3)
  fetch 1 ; expect: missing-wait needs lgkmcnt(1)
--- fixed
.macro fetch more
  ds_read_b32 v2, v0
  .rept \more
    ds_write_b32 v0, v1
  .endr
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v5, v2
.endm
  fetch 3
  fetch 1

=== gfx900: a count that is an argument stays, and another wait follows it
.macro fetch count
  ds_read_b32 v2, v0
  s_waitcnt lgkmcnt(\count)
  v_mov_b32 v5, v2
.endm
  fetch 1 ; expect: missing-wait
--- fixed
.macro fetch count
  ds_read_b32 v2, v0
  s_waitcnt lgkmcnt(\count)
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v5, v2
.endm
  fetch 1

=== gfx900: in a repetition
.rept 2
  ds_read_b32 v2, v0
  v_mov_b32 v5, v2 ; expect: missing-wait
.endr
--- fixed
.rept 2
  ds_read_b32 v2, v0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v5, v2
.endr
