=== gfx900 gfx1100: the path with the fewest younger loads decides
  global_load_dword v2, v0, s[0:1]
  s_cbranch_scc1 join
  global_load_dword v3, v0, s[2:3]
join:
  s_waitcnt vmcnt(1)
  v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx900 gfx1100: a load from the last trip
again:
  v_mov_b32 v5, v2 ; expect: missing-wait the load on line 3 may still be in flight; needs vmcnt(1)
  global_load_dword v2, v0, s[0:1]
  global_load_dword v3, v0, s[2:3]
  s_cbranch_scc1 again
  s_endpgm

=== gfx900: a loop with two ways in
  s_cbranch_vccz second
first:
  v_mov_b32 v5, v2 ; expect: missing-wait line 5
second:
  ds_read_b32 v2, v0
  s_cbranch_scc1 first
  s_endpgm

=== gfx900 gfx1100: a long jump
  ds_read_b32 v2, v0
  s_getpc_b64 s[0:1]
here:
  s_add_u32 s0, s0, (far-here)&4294967295
  s_addc_u32 s1, s1, (far-here)>>32
  s_setpc_b64 s[0:1]
  v_mov_b32 v5, v2
  s_endpgm
far:
  v_mov_b32 v5, v2 ; expect: missing-wait line 1

=== gfx1250: a long jump in one instruction
  ds_load_b32 v2, v0
  s_add_pc_i64 far-here
here:
  s_endpgm
far:
  v_mov_b32 v5, v2 ; expect: missing-wait line 1

=== gfx900: nothing flows past the end of a function
.type first,@function
first:
  ds_read_b32 v2, v0
  s_cbranch_scc1 .LBB0_2
  v_nop
.LBB0_2:
.Lfunc_end0:
.type second,@function
second:
  v_mov_b32 v5, v2
  s_endpgm
