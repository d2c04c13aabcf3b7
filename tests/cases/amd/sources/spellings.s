=== gfx906: the offset beside a scalar base may be written as a pair, of which one register is read
ds_read_b32 v3, v0
global_load_dword v1, v[2:3], s[4:5]
global_store_dword v[3:4], v0, s[4:5] ; expect: missing-wait v3 is read
=== gfx1030: conditions fit operands of any width, and `vcc` may go unwritten
s_and_b64 s[0:1], src_scc, src_execz
v_cndmask_b32 v0, 0, 1
buffer_load_dword v1, off, s[0:3], scc
exp null off, off, off, off done
=== gfx1100: a scalar source of a 16-bit move
v_mov_b16 v5.l, s1
=== gfx1250: a range may cross into the next bank
v_mqsad_u32_u8 v[254:257], v[0:1], 1, v[2:5]
=== gfx942: but not where there is none
ds_read_b128 v[254:257], v0 ; expect: invalid-syntax v255
=== gfx1100: a 16-bit operand above v127 makes the instruction long
ds_load_b32 v1, v0
s_cbranch_scc0 3
v_add_f16 v200, v2, v3
s_waitcnt lgkmcnt(0)
v_mov_b32 v2, v1 ; expect: missing-wait
=== gfx942: padding takes up what a fix inserts, so an offset across it stays
ds_read_b32 v1, v0
s_cbranch_scc0 5
v_mov_b32 v2, v1 ; expect: missing-wait
.p2align 5
s_endpgm
--- fixed
ds_read_b32 v1, v0
s_cbranch_scc0 5
s_waitcnt lgkmcnt(0)
v_mov_b32 v2, v1
.p2align 5
s_endpgm
