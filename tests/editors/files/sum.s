	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
sum:
	v_lshlrev_b32 v1, 2, v0
	ds_read_b32 v4, v1
	ds_read_b32 v5, v1 offset:256
	v_mul_f32 v6, v4, v4
	s_waitcnt lgkmcnt(0)
	v_add_f32 v6, v6, v5
	global_store_dword v1, v6, s[4:5]
	s_endpgm
