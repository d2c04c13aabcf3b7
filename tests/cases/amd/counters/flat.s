=== gfx900 gfx942 gfx1030 gfx1100: a flat load needs both counters
ds_write_b32 v8, v9
flat_load_dword v2, v[0:1]
s_waitcnt vmcnt(0)
v_mov_b32 v5, v2 ; expect: missing-wait needs lgkmcnt(0)

=== gfx900 gfx1030: in a kernel with no sign of LDS, that depends on the address
flat_load_dword v2, v[0:1]
s_waitcnt vmcnt(0)
v_mov_b32 v5, v2 ; expect: missing-wait needs lgkmcnt(0) if its address is in LDS

=== gfx803 gfx90a:tgsplit: where compilers use it for global memory
flat_load_dword v2, v[0:1]
flat_load_dword v3, v[0:1]
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2

=== gfx900 gfx942: before gfx10 only zero covers it
flat_load_dword v2, v[0:1]
flat_load_dword v3, v[0:1]
s_waitcnt vmcnt(1) lgkmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0) and lgkmcnt(0)

=== gfx1030 gfx1100: later it is in order
flat_load_dword v2, v[0:1]
flat_load_dword v3, v[0:1]
s_waitcnt vmcnt(1) lgkmcnt(1)
v_mov_b32 v5, v2

=== gfx900: it may report early, so it does not count behind a load
global_load_dword v2, v0, s[0:1]
flat_load_dword v3, v[0:1]
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx900 gfx1100: a load may overwrite it once its LDS side is done
flat_load_dword v2, v[0:1]
s_waitcnt lgkmcnt(0)
global_load_dword v2, v0, s[0:1]

=== gfx1200 gfx1250: gfx12
flat_load_b32 v2, v[0:1]
v_mov_b32 v5, v2 ; expect: missing-wait needs loadcnt(0) and dscnt(0)
--- fixed
flat_load_b32 v2, v[0:1]
s_wait_loadcnt_dscnt 0x0
v_mov_b32 v5, v2
