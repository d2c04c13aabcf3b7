=== gfx90a: a run that skips the second prefetch skips the loop too
  global_load_dword v1, v0, s[0:1]
  s_cmp_eq_u32 s4, 1
  s_cbranch_scc1 prefetched
  global_load_dword v2, v0, s[0:1]
prefetched:
  s_cmpk_le_u32 s4, 2
  s_cbranch_scc1 done
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
done:
  s_endpgm
=== gfx90a: unless the counter changes in between
  global_load_dword v1, v0, s[0:1]
  s_cmp_eq_u32 s4, 1
  s_cbranch_scc1 prefetched
  global_load_dword v2, v0, s[0:1]
prefetched:
  s_add_u32 s4, s4, 5
  s_cmpk_le_u32 s4, 2
  s_cbranch_scc1 done
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1 ; expect: missing-wait
done:
  s_endpgm
=== gfx900: the test that guards a load holds after it
  s_cmp_lt_i32 0, s4
  s_cbranch_scc0 loaded
  global_load_dword v1, v0, s[0:1]
loaded:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 empty
  s_waitcnt vmcnt(0)
empty:
  v_mov_b32 v1, 0
=== gfx900: a negative value is not zero, and is a large unsigned one
  s_cmp_lg_i32 s4, 0
  s_cbranch_scc0 loaded
  global_load_dword v1, v0, s[0:1]
loaded:
  s_cmp_le_i32 s4, 0
  s_cbranch_scc1 empty
  s_waitcnt vmcnt(0)
empty:
  v_mov_b32 v1, 0 ; expect: missing-wait
