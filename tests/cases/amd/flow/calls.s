=== gfx900 gfx1100: a callee waits for everything but its own address
  global_load_dword v2, v0, s[0:1]
  s_load_dwordx2 s[4:5], s[2:3], 0x0
  s_swappc_b64 s[30:31], s[4:5] ; expect: missing-wait s[4:5] is read
  v_mov_b32 v5, v2

=== gfx900 gfx1100: a function waits at both ends
.type fetch,@function
fetch:
  global_load_dword v0, v[0:1], off ; expect: call-boundary starts without waiting
  s_setpc_b64 s[30:31] ; expect: call-boundary v0 may still be in flight at this return
--- fixed
.type fetch,@function
fetch:
  s_waitcnt vmcnt(0) lgkmcnt(0)
  global_load_dword v0, v[0:1], off
  s_waitcnt vmcnt(0)
  s_setpc_b64 s[30:31]

=== gfx1250: but not for its stores
.type put,@function
put:
  s_wait_loadcnt_dscnt 0x0
  s_wait_kmcnt 0x0
  global_store_b32 v[0:1], v2, off
  s_set_pc_i64 s[30:31]

=== gfx900: a load is followed into a subroutine and out again
  ds_read_b32 v2, v0
  s_call_b64 s[4:5], fetch
  v_mov_b32 v5, v3 ; expect: missing-wait line 7
  s_endpgm
fetch:
  v_mov_b32 v5, v2 ; expect: missing-wait line 1
  global_load_dword v3, v0, s[0:1]
  s_setpc_b64 s[4:5]

=== gfx900: a subroutine returns to its own caller, through nested calls too
  s_call_b64 s[4:5], outer
  v_mov_b32 v5, v2
  ds_read_b32 v2, v0
  s_call_b64 s[4:5], outer
  s_waitcnt lgkmcnt(0)
  s_endpgm
outer:
  s_call_b64 s[6:7], inner
  s_setpc_b64 s[4:5]
inner:
  s_setpc_b64 s[6:7]
