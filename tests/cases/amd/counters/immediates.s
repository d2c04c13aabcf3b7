=== gfx803: lgkmcnt(0) as a number
ds_read_b32 v2, v0
buffer_load_dword v3, v0, s[0:3], 0 offen
s_waitcnt 0x007f
v_mov_b32 v5, v2
v_mov_b32 v5, v3 ; expect: missing-wait needs vmcnt(0)

=== gfx900 gfx942: the high bits of vmcnt
global_load_dword v2, v0, s[0:1]
s_waitcnt 0x4f70
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)
--- fixed
global_load_dword v2, v0, s[0:1]
s_waitcnt 0xf70
v_mov_b32 v5, v2

=== gfx1030: vmcnt(0)
global_load_dword v2, v0, s[0:1]
ds_read_b32 v3, v0
s_waitcnt 0x3f70
v_mov_b32 v5, v2
v_mov_b32 v5, v3 ; expect: missing-wait needs lgkmcnt(0)

=== gfx1100: lgkmcnt(0)
global_load_b32 v2, v0, s[0:1]
ds_load_b32 v3, v0
s_waitcnt 0xfc07
v_mov_b32 v5, v3
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx1030 gfx1100: one counter at a time
global_load_dword v2, v0, s[0:1]
ds_read_b32 v3, v0
s_waitcnt_vmcnt null, 0
s_waitcnt_lgkmcnt null, 0
v_add_f32 v5, v2, v3

=== gfx1200 gfx1250: two counts in one immediate
global_load_b32 v2, v0, s[0:1]
ds_load_b32 v3, v0
s_wait_loadcnt_dscnt 0x100
v_mov_b32 v5, v3
v_mov_b32 v5, v2 ; expect: missing-wait needs loadcnt(0)

=== gfx1200: the old wait waits for everything, whatever its operand
s_load_b32 s4, s[0:1], 0x0
global_load_b32 v2, v0, s[2:3]
s_waitcnt lgkmcnt(0)
v_add_f32 v5, s4, v2

=== gfx900: a count that does not fit
s_waitcnt lgkmcnt(16) ; expect: invalid-syntax lgkmcnt takes 0 to 15
