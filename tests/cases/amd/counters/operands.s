=== gfx906 gfx942 gfx1030 gfx1100: an accumulator is read
ds_read_b32 v2, v0
v_fmac_f32 v2, v3, v4 ; expect: missing-wait v2 is read

=== gfx900: VCC and M0 are read without being named
s_load_dwordx2 vcc, s[0:1], 0x0
s_cbranch_vccz next ; expect: missing-wait vcc is read
next:
s_load_dwordx2 vcc, s[0:1], 0x0
v_div_fmas_f32 v0, v1, v2, v3 ; expect: missing-wait vcc is read

=== gfx1030: a wave of 32 uses only the low half of VCC
s_load_dword vcc_hi, s[0:1], 0x0
v_div_fmas_f32 v0, v1, v2, v3

=== gfx1030:wavefrontsize64: a wave of 64 uses both
s_load_dword vcc_hi, s[0:1], 0x0
v_div_fmas_f32 v0, v1, v2, v3 ; expect: missing-wait vcc_hi is read

=== gfx900 gfx1100: a descriptor and an offset are read
s_load_dword s7, s[0:1], 0x0
buffer_load_dword v2, v0, s[4:7], 0 offen ; expect: missing-wait s7 is read
s_load_dword s8, s[0:1], 0x0
buffer_store_dword v3, v0, s[4:7], s8 offen ; expect: missing-wait s8 is read

=== gfx90a gfx942 gfx950: AGPRs are a file of their own
ds_read_b128 a[0:3], v0
v_mov_b32 v5, v2
v_accvgpr_read_b32 v6, a2 ; expect: missing-wait a2 is read

=== gfx1100 gfx1200: both halves of a pair
ds_load_b32 v3, v0
v_dual_mov_b32 v4, v0 :: v_dual_mov_b32 v5, v3 ; expect: missing-wait v3 is read

=== gfx1030: every register of an address list
ds_read_b32 v9, v0
image_sample v2, [v4, v9], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D ; expect: missing-wait v9 is read

=== gfx1030: the status register of tfe
buffer_load_dword v[2:3], v0, s[4:7], 0 offen tfe
v_mov_b32 v5, v3 ; expect: missing-wait v3 is read

=== gfx900 gfx1030: 16-bit loads fill half a register
ds_read_u16_d16 v2, v0
global_load_short_d16_hi v2, v0, s[0:1]
s_waitcnt lgkmcnt(0)
ds_write_b16 v0, v2
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx1100 gfx1200: from gfx11 on, the ALU must wait for the other half too
global_load_d16_hi_b16 v2, v0, s[0:1]
v_add_f16 v5.l, v2.l, v2.l ; expect: missing-wait v2.l is read

=== gfx1100 gfx1200: but another 16-bit load need not
global_load_d16_b16 v2, v0, s[0:1]
global_load_d16_hi_b16 v2, v0, s[2:3]

=== gfx1100: a stack pointer is read and written
ds_bvh_stack_rtn_b32 v2, v0, v1, v[4:7]
ds_bvh_stack_rtn_b32 v3, v0, v1, v[4:7] ; expect: missing-wait v0 is read
