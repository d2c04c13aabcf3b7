# The corners of the macro language.
.macro constant value
  s_mov_b32 s0, \value
.endm
.macro constants list:vararg
  .irp value, \list
    constant \value
  .endr
.endm

.text
corners:
  constants 1 + 2 & 6, 1 < 2, 3 && 4, -16 >> 60, 5 ! 0xfffffffffffffff0, -7 / 2, (-7 % 4), 1 -1 2
  constants ',', '\n', 0b11, 017, 0xFULL, 0+[2 + 3], or(1, 64), 1 << 2 + 1, 1 == 1 + 1

  .set early, late + 1
  .set late, 1
  .set late, 50
  constants early, late
  "a name" = 70
  s_mov_b32 s0, "a name"

  .macro outer suffix
    .macro inner\suffix\()_op value=\suffix
      s_movk_i32 s\suffix, \value + \+
    .endm
  .endm
  outer 3
  inner3_op
  inner3_op 9
  .purgem inner3_op

  .altmacro
  .macro numbered number text
    v_mov_b32 v\number, text
    s_mov_b32 s[number], number&0
  .endm
  numbered %late / 7, <3 !> 2>
  .noaltmacro

  .rept 5
    s_nop \+
    .if \+ == 2
      .exitm
    .endif
  .endr
  .irpc digit, "135"
1:  v_mov_b32 v\digit, v1\digit
    s_cbranch_vccz 1b
  .endr

  ds_swizzle_b32 v1, v0 offset:swizzle(SWAP, 1)
  s_cbranch_scc0 3
  v_add_f32 v2, 3.5, v1
  s_cbranch_scc1 0xfffa
  v_mov_b32 v3, v1
  .p2align 4
  ds_swizzle_b32 v1, v0 offset:0
  s_cbranch_scc0 4
  v_mov_b32 v4, v1
  .p2align 4
  v_mov_b32 v5, v1
  v_mov_b32 v6, v1
  v_mov_b32 v7, v1
  v_mov_b32 v8, v1
  s_endpgm
.end
  this is never read
