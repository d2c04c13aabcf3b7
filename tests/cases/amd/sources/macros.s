=== gfx900 gfx942: symbols name registers, and take their value at each use
.set tile, 8
ds_read_b64 v[tile:tile+1], v0
tile = tile + 2
v_mov_b32 v1, v[tile]
v_mov_b32 v1, v[tile - 1] ; expect: missing-wait v9 is read
=== gfx942: `&` binds tighter than `+`, and a comparison gives -1
ds_read_b32 v[4 + 3 & 1], v0
v_mov_b32 v1, v[4 - (2 > 1)] ; expect: missing-wait v5 is read
=== gfx942: a symbol may be defined through a later one
.set early, late + 1
.set late, 2
ds_read_b32 v[early], v0
v_mov_b32 v1, v3 ; expect: missing-wait
=== gfx942: a finding stands on the outermost call
.macro inner src
  v_mov_b32 v1, v\src
.endm
.macro outer a, b=5
  inner \b
.endm
ds_read_b32 v5, v0
outer b=6 a=5
outer 1 ; expect: missing-wait v5 is read
=== gfx942: blanks around an operator do not split an argument
.macro use a b=9
  v_add_f32 v1, v[\a], v[\b]
.endm
ds_read_b32 v5, v0
use 2 3
use 2 + 3 ; expect: missing-wait v5 is read
=== gfx942: varargs, `.exitm` and recursion
.macro use first, rest:vararg
  .ifb \first
    .exitm
  .endif
  v_mov_b32 v1, \first
  use \rest
.endm
ds_read_b32 v5, v0
use v2, v3, v4
use v2, v3, v5 ; expect: missing-wait
=== gfx942: `.altmacro`
.altmacro
.macro use number
  v_mov_b32 v1, v\number
.endm
ds_read_b32 v6, v0
use %2*3 ; expect: missing-wait v6 is read
=== gfx942: a finding in a repetition stands on its own line
.irp n, 2, 3
  v_mov_b32 v1, v\n ; expect: missing-wait v3 is read
  ds_read_b32 v3, v0
.endr
=== gfx900 gfx1100: only the arm for the chip is read
.if .amdgcn.gfx_generation_number == 8
  not an instruction (
.elseif .amdgcn.gfx_generation_number < 11
  ds_read_b32 v5, v0
.else
  ds_load_b32 v5, v0
.endif
v_mov_b32 v1, v5 ; expect: missing-wait
=== gfx942: `\@` and local labels keep the branches of each call apart
.macro maybe_wait
  s_cbranch_scc0 skip\@
  s_waitcnt lgkmcnt(0)
skip\@:
  s_cbranch_scc0 1f
1:
.endm
maybe_wait
ds_read_b32 v5, v0
maybe_wait
v_mov_b32 v1, v5 ; expect: missing-wait
=== gfx942: comments of every kind
ds_read_b32 v5, /* ; */ v0
# s_waitcnt lgkmcnt(0)
// s_waitcnt lgkmcnt(0)
/* s_waitcnt lgkmcnt(0)
s_waitcnt lgkmcnt(0)
*/ V_MOV_B32 v1, v5 ; expect: missing-wait
=== gfx942: includes
.include "include/loads.inc"
fetch value
v_mov_b32 v1, v4 ; expect: missing-wait
=== gfx803: old code-object directives
.hsa_code_object_version 2,0
.hsa_code_object_isa 8, 0, 3, "AMD", "AMDGPU"
.amdgpu_hsa_kernel main
main:
  .amd_kernel_code_t
    is_ptr64 = 1
  .end_amd_kernel_code_t
  ds_read_b32 v[.option.machine_version_major], v0
  v_mov_b32 v1, v8 ; expect: missing-wait
=== gfx942: raw words are reported once per run, and data elsewhere is not
s_mov_b32 s0, 0
.long 0xbf800000, 0xbf800000 ; expect: unanalysed raw words
.quad 0
s_endpgm
.fill 16, 4, 0xbf9f0000
.section .rodata
table: .long 1, 2
=== gfx1100: a count may depend on the size of the code so far
start:
  v_mov_b32 v1, 0x12345
  ds_load_b32 v[(3)], v0
.rept (. - start) / 16
  v_mov_b32 v2, v3 ; expect: missing-wait
.endr
=== gfx906: under `.altmacro`, a parameter may be named after a counter
.altmacro
.macro wait lgkmcnt=15
  s_waitcnt lgkmcnt(\lgkmcnt)
.endm
ds_read_b32 v5, v0
wait 0
v_mov_b32 v1, v5
