=== gfx900 gfx1100: a wait is weakened or removed
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0)
global_load_dword v3, v0, s[2:3]
global_load_dword v4, v0, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0) ; expect: needless-wait vmcnt(1) is enough
v_add_f32 v5, v2, v3
s_waitcnt vmcnt(0)
v_add_f32 v5, v5, v4
s_endpgm
--- tightened
global_load_dword v2, v0, s[0:1]
global_load_dword v3, v0, s[2:3]
global_load_dword v4, v0, s[4:5]
s_waitcnt vmcnt(1)
v_add_f32 v5, v2, v3
s_waitcnt vmcnt(0)
v_add_f32 v5, v5, v4
s_endpgm

=== gfx1200: waits move down to their first use
s_load_b32 s4, s[0:1], 0x0
ds_load_b32 v2, v0
ds_load_b32 v3, v0 offset:4
s_wait_kmcnt 0x0
s_wait_dscnt 0x0
v_add_f32 v5, 1.0, v2
v_add_f32 v6, s4, v3
s_endpgm
--- resynced
s_load_b32 s4, s[0:1], 0x0
ds_load_b32 v2, v0
ds_load_b32 v3, v0 offset:4
s_wait_dscnt 0x1
v_add_f32 v5, 1.0, v2
s_wait_dscnt 0x0
s_wait_kmcnt 0x0
v_add_f32 v6, s4, v3
s_endpgm

=== gfx1030: everything is waited for at once
global_load_dword v2, v0, s[0:1]
global_store_dword v0, v1, s[2:3]
ds_write_b32 v0, v1
s_endpgm
--- serialised
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0)
s_waitcnt_depctr 0
global_store_dword v0, v1, s[2:3]
s_waitcnt_vscnt null, 0x0
s_waitcnt_depctr 0
ds_write_b32 v0, v1
s_waitcnt lgkmcnt(0)
s_waitcnt_depctr 0
s_endpgm

=== gfx900: waits at a barrier, an atomic and a cache operation stay
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0) lgkmcnt(0)
s_barrier
global_atomic_add v0, v1, s[2:3]
s_waitcnt vmcnt(0)
buffer_wbinvl1_vol
s_endpgm
--- tightened
--- resynced

=== gfx900 gfx942: so does one that finishes a store
global_store_dword v0, v1, s[0:1]
v_mov_b32 v5, 0
s_waitcnt vmcnt(0)
v_mov_b32 v6, 0
s_load_dword s4, s[0:1], 0x0
s_endpgm
--- tightened
--- resynced

=== gfx900: and one that may acquire a flag in LDS
ds_read_b32 v2, v0
s_waitcnt lgkmcnt(0)
global_load_dword v3, v0, s[0:1]
s_endpgm
--- tightened
--- resynced

=== gfx950: and one that frees LDS for a copy
ds_read_b32 v2, v0
v_mov_b32 v5, 0
s_waitcnt lgkmcnt(0)
v_mov_b32 v6, 0
global_load_lds_dword v1, s[0:1]
s_endpgm
--- tightened
--- resynced

=== gfx900: a repeated wait orders nothing
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0)
v_add_f32 v2, v2, v2
s_waitcnt vmcnt(0)
global_store_dword v0, v2, s[0:1]
s_endpgm
--- tightened
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0)
v_add_f32 v2, v2, v2
global_store_dword v0, v2, s[0:1]
s_endpgm

=== gfx900 gfx1100: a function's waits stay
.type nothing,@function
nothing:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  v_mov_b32 v0, 0
  s_waitcnt vmcnt(0) expcnt(0)
  s_setpc_b64 s[30:31]
--- tightened
--- resynced

=== gfx1030: an indexed read may need any register
global_load_dword v7, v0, s[0:1]
s_waitcnt vmcnt(0)
v_mov_b32 v1, 0
v_movrels_b32 v2, v4
s_endpgm
--- tightened
--- resynced

=== gfx900: what is in flight across a computed jump is not known
  s_swappc_b64 s[4:5], s[6:7]
  v_mov_b32 v5, 0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v5, v2
  s_endpgm
fetch:
  ds_read_b32 v2, v0
  s_setpc_b64 s[4:5]
--- tightened
--- resynced
