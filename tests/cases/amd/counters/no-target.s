global_load_dwordx2 v[4:5], v0, s[0:1]
global_load_dword v6, v0, s[0:1] offset:8
s_waitcnt vmcnt(1)
v_mul_f32 v8, v6, v7 ; expect: missing-wait needs vmcnt(0)
