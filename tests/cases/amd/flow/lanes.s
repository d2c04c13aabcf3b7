=== gfx803 gfx900 gfx1030:wavefrontsize64: the else side may use what the then side is loading
  s_and_saveexec_b64 s[4:5], vcc
  ds_read_b32 v2, v0
  s_andn2_b64 exec, s[4:5], exec
  v_mov_b32 v2, 0
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v5, v2 ; expect: missing-wait line 2

=== gfx900: but not what was loading before the if
  ds_read_b32 v2, v1
  s_and_saveexec_b64 s[4:5], vcc
  ds_read_b32 v2, v0
  s_andn2_b64 exec, s[4:5], exec
  v_mov_b32 v5, v2 ; expect: missing-wait v2 is read

=== gfx900: as LLVM spells it
  s_and_saveexec_b64 s[4:5], vcc
  s_xor_b64 s[4:5], exec, s[4:5]
  ds_read_b32 v2, v0
  s_andn2_saveexec_b64 s[4:5], s[4:5]
  v_mov_b32 v2, 0
  s_or_b64 exec, exec, s[4:5]
  v_mov_b32 v5, v2 ; expect: missing-wait line 3

=== gfx1100 gfx1200: from gfx11 on it may not
  s_and_saveexec_b32 s4, vcc_lo
  ds_load_b32 v2, v0
  s_and_not1_b32 exec_lo, s4, exec_lo
  v_mov_b32 v2, 0 ; expect: missing-wait line 2

=== gfx1200: except with another load
  s_and_saveexec_b32 s4, vcc_lo
  global_load_b32 v2, v0, s[0:1]
  s_and_not1_b32 exec_lo, s4, exec_lo
  global_load_b32 v2, v0, s[2:3]

=== gfx900: scalar registers have no lanes
  s_and_saveexec_b64 s[4:5], vcc
  s_load_dword s6, s[0:1], 0x0
  s_andn2_b64 exec, s[4:5], exec
  v_mov_b32 v2, s6 ; expect: missing-wait line 2

=== gfx900 gfx1030:wavefrontsize64: a wait that an empty EXEC skips
  ds_read_b32 v2, v0
  s_and_saveexec_b64 s[4:5], vcc
  s_cbranch_execz join
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v5, v2
join:
  s_or_b64 exec, exec, s[4:5]
  v_mov_b32 v6, v2 ; expect: missing-wait the branch on line 3 skips the wait on line 4

=== gfx900: no lane skips both sides, even if the mask was saved before the load
  s_mov_b64 s[4:5], exec
  ds_read_b32 v2, v0
  v_cmpx_eq_u32 vcc, 0, v1
  s_cbranch_execz else
  s_waitcnt lgkmcnt(0)
else:
  s_andn2_b64 exec, s[4:5], exec
  s_cbranch_execz join
  s_waitcnt lgkmcnt(0)
join:
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v6, v2

=== gfx900: a lane that was killed on the way never comes back
  s_mov_b64 s[4:5], exec
  ds_read_b32 v2, v0
  v_cmp_eq_u32 vcc, 0, v1
  s_andn2_b64 exec, exec, vcc
  s_andn2_b64 s[4:5], s[4:5], vcc
  s_cbranch_execz join
  s_waitcnt lgkmcnt(0)
join:
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v6, v2

=== gfx900: each trip of a waterfall loop has other lanes
  s_mov_b64 s[4:5], exec
again:
  v_readfirstlane_b32 s8, v1
  v_cmp_eq_u32 vcc, s8, v1
  s_and_saveexec_b64 s[6:7], vcc
  v_mov_b32 v2, s8
  ds_read_b32 v2, v2
  s_xor_b64 exec, exec, s[6:7]
  s_cbranch_execnz again
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v6, v2 ; expect: missing-wait line 7

=== gfx900: a reduction ignores the lanes that it turns on, and a shuffle those that are off
  s_and_saveexec_b64 s[4:5], vcc
  ds_read_b32 v2, v0
  s_andn2_b64 exec, s[4:5], exec
  s_or_saveexec_b64 s[6:7], -1
  v_cndmask_b32 v5, 0, v2, s[6:7]
  s_mov_b64 exec, s[6:7]
  v_readlane_b32 s8, v2, 5
  s_mov_b64 exec, s[4:5]
  v_readlane_b32 s8, v2, 5 ; expect: missing-wait line 2

=== gfx900: a lane that was demoted with its whole quad is gone
  s_mov_b64 s[4:5], exec
  ds_read_b32 v2, v0
  s_andn2_b64 s[0:1], s[0:1], exec
  s_wqm_b64 exec, s[0:1]
  s_cbranch_execz join
  s_waitcnt lgkmcnt(0)
join:
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v6, v2
