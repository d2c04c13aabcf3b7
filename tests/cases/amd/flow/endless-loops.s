=== gfx900 gfx1100:wavefrontsize64: a loop that a lane has to end
  s_and_saveexec_b64 s[0:1], vcc
spin:
  v_add_f32 v1, 1.0, v1
  v_cmp_lt_f32 vcc, 4.0, v1
  s_cbranch_vccz spin ; expect: endless-loop if line 1 leaves no lane active
  s_endpgm

=== gfx900: with the test at the top
  v_cmpx_eq_u32 vcc, 0, v0
spin:
  v_cmp_lt_f32 vcc, 4.0, v1
  s_cbranch_vccnz done ; expect: endless-loop
  v_add_f32 v1, 1.0, v1
  s_branch spin
done:
  s_endpgm

=== gfx900: skipped when no lane is active
  s_and_saveexec_b64 s[0:1], vcc
  s_cbranch_execz done
spin:
  v_cmp_lt_f32 vcc, 4.0, v1
  s_cbranch_vccz spin
done:
  s_endpgm

=== gfx900: loops that end without a lane
  s_and_saveexec_b64 s[0:1], vcc
first:
  v_cmp_lt_f32 vcc, 4.0, v1
  s_cbranch_vccnz first
  s_and_saveexec_b64 s[2:3], vcc
second:
  s_add_u32 s4, s4, 1
  s_cmp_eq_u32 s4, 9
  s_cbranch_scc0 second
  s_endpgm
