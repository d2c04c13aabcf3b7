=== gfx900 gfx1100: a new wait takes the line's indentation
	ds_read_b32 v2, v0
	v_mov_b32 v5, v2 ; expect: missing-wait
--- fixed
	ds_read_b32 v2, v0
	s_waitcnt lgkmcnt(0)
	v_mov_b32 v5, v2

=== gfx900: an adjacent wait is strengthened in its own style
ds_read_b32 v2, v0
global_load_dword v3, v0, s[0:1]
s_waitcnt expcnt(0) & lgkmcnt(1) // keep this
v_add_f32 v5, v2, v3 ; expect: missing-wait
--- fixed
ds_read_b32 v2, v0
global_load_dword v3, v0, s[0:1]
s_waitcnt vmcnt(0) & expcnt(0) & lgkmcnt(0) // keep this
v_add_f32 v5, v2, v3

=== gfx900: each use gets the weakest wait
ds_read_b32 v2, v0
ds_read_b32 v3, v0 offset:4
v_mov_b32 v5, v2 ; expect: missing-wait
v_mov_b32 v6, v3
--- fixed
ds_read_b32 v2, v0
ds_read_b32 v3, v0 offset:4
s_waitcnt lgkmcnt(1)
v_mov_b32 v5, v2
s_waitcnt lgkmcnt(0)
v_mov_b32 v6, v3

=== gfx900: after a label on the same line
  ds_read_b32 v2, v0
  s_branch use
use: v_mov_b32 v5, v2 ; expect: missing-wait
--- fixed
  ds_read_b32 v2, v0
  s_branch use
use: s_waitcnt lgkmcnt(0)
	v_mov_b32 v5, v2

=== gfx1200: gfx12's spelling
s_load_b32 s4, s[0:1], 0x0
ds_load_b32 v2, v0
ds_load_b32 v3, v0 offset:4
s_wait_dscnt 0x2
v_add_f32 v5, s4, v2 ; expect: missing-wait needs dscnt(1) and kmcnt(0)
--- fixed
s_load_b32 s4, s[0:1], 0x0
ds_load_b32 v2, v0
ds_load_b32 v3, v0 offset:4
s_wait_dscnt 0x1
s_wait_kmcnt 0x0
v_add_f32 v5, s4, v2

=== gfx1100: a wait goes before a clause, or ends it
ds_load_b32 v0, v8
ds_load_b32 v1, v8 offset:4
s_clause 0x2
global_load_b32 v2, v0, s[0:1] ; expect: missing-wait
global_load_b32 v3, v0, s[2:3]
global_load_b32 v4, v1, s[0:1]
--- fixed
ds_load_b32 v0, v8
ds_load_b32 v1, v8 offset:4
s_waitcnt lgkmcnt(1)
s_clause 0x1
global_load_b32 v2, v0, s[0:1]
global_load_b32 v3, v0, s[2:3]
s_waitcnt lgkmcnt(0)
global_load_b32 v4, v1, s[0:1]

=== gfx1100: s_delay_alu keeps pointing at its instruction
ds_load_b32 v2, v0
v_mov_b32 v3, v0
s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
v_mov_b32 v4, v3
v_add_f32 v5, v4, v2 ; expect: missing-wait
--- fixed
ds_load_b32 v2, v0
v_mov_b32 v3, v0
s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
v_mov_b32 v4, v3
s_waitcnt lgkmcnt(0)
v_add_f32 v5, v4, v2

=== gfx900: numeric branches keep their targets
ds_read_b32 v2, v0
s_cbranch_scc1 2
v_mov_b32 v5, v2 ; expect: missing-wait
s_cbranch_vccz -5
s_endpgm
--- fixed
ds_read_b32 v2, v0
s_cbranch_scc1 3
s_waitcnt lgkmcnt(0)
v_mov_b32 v5, v2
s_cbranch_vccz -6
s_endpgm

=== gfx900: nothing comes between s_getpc and its relocations
s_load_dword s5, s[0:1], 0x0
s_getpc_b64 s[2:3]
s_add_u32 s4, s2, table@rel32@lo+4
s_addc_u32 s5, s3, table@rel32@hi+12 ; expect: missing-wait
--- fixed
s_load_dword s5, s[0:1], 0x0
s_waitcnt lgkmcnt(0)
s_getpc_b64 s[2:3]
s_add_u32 s4, s2, table@rel32@lo+4
s_addc_u32 s5, s3, table@rel32@hi+12
