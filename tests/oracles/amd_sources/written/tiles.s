/* A software-pipelined loop with its waits left out. */
.include "registers.inc"

.allocate sum, 4
.allocate tile count=8

.macro accumulate from, count
  .if \count == 0
    .exitm
  .endif
  v_add_f32 v[sum + \count % 4], v[\from], v[sum + \count % 4]
  accumulate \from + 1, (\count - 1)
.endm

.macro when_set flag, statement
  s_cmp_eq_u32 \flag, 0
  s_cbranch_scc1 .Lclear\@
  \statement
.Lclear\@:
.endm

.text
.type tiles,@function
tiles:
  lds_load_128 tile
loop: half = 0
  .rept 2
    lds_load_128 tile+4*(1-half), offset:16 * half + 16
    accumulate tile + 4 * half, 4
    half = half + 1
  .endr
  when_set s4, "lds_load_32 sum, offset:64"
  when_set flag=s5 statement="v_mul_f32 v[sum], 0.3, v[sum]"
  S_SUB_U32 s6, s6, 1
  s_cbranch_scc0 loop
  s_endpgm
