// y = a * x + y, two elements for each lane on each trip. One wait is too weak.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.set s_x, 4
.set s_y, 6
.set s_a, 8
.set s_trips, 9
.set v_offset, 1
.set v_x, 2
.set v_y, 4

.text
.globl saxpy
.p2align 8
.type saxpy,@function
saxpy:
    s_load_dwordx4 s[s_x:s_y+1], s[0:1], 0x0
    s_load_dwordx2 s[s_a:s_trips], s[0:1], 0x10
    v_lshlrev_b32 v[v_offset], 2, v0
    s_waitcnt lgkmcnt(0)
.Lnext:
    global_load_dword v[v_x], v[v_offset], s[s_x:s_x+1]
    global_load_dword v[v_y], v[v_offset], s[s_y:s_y+1]
    global_load_dword v[v_x+1], v[v_offset], s[s_x:s_x+1] offset:256
    global_load_dword v[v_y+1], v[v_offset], s[s_y:s_y+1] offset:256
    s_sub_u32 s[s_trips], s[s_trips], 1
    s_waitcnt vmcnt(2)
    v_fmac_f32 v[v_y], s[s_a], v[v_x]
    s_waitcnt vmcnt(1)
    v_fmac_f32 v[v_y+1], s[s_a], v[v_x+1]
    global_store_dword v[v_offset], v[v_y], s[s_y:s_y+1]
    global_store_dword v[v_offset], v[v_y+1], s[s_y:s_y+1] offset:256
    v_add_u32 v[v_offset], 512, v[v_offset]
    s_cmp_lg_u32 s[s_trips], 0
    s_cbranch_scc1 .Lnext
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel saxpy
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 24
    .amdhsa_next_free_vgpr 6
    .amdhsa_next_free_sgpr 10
    .amdhsa_accum_offset 8
.end_amdhsa_kernel
