; The hazards of gfx11 and gfx12.

=== gfx1100 gfx1150 gfx1201 gfx1250: cmpx-permlane, bad
v_cmpx_eq_u32 v0, v1
v_permlanex16_b32 v2, v3, s0, s1 ; expect: pipeline-hazard (cmpx-permlane)
--- fixed
v_cmpx_eq_u32 v0, v1
v_mov_b32_e32 v3, v3
v_permlanex16_b32 v2, v3, s0, s1

=== gfx1100 gfx1150 gfx1201 gfx1250: cmpx-permlane, good
v_cmpx_eq_u32 v0, v1
v_mov_b32_e32 v3, v3
v_permlanex16_b32 v2, v3, s0, s1

=== gfx1100 gfx1150 gfx1201: v_nop is enough from gfx11 on
v_cmpx_eq_u32 v0, v1
v_nop
v_permlanex16_b32 v2, v3, s0, s1

=== gfx1100 gfx1150: wmma-result-as-ab, bad
v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31] ; expect: wait-states needs 1 (wmma-result-as-ab)

=== gfx1100 gfx1150: wmma-result-as-ab, good
v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]

=== gfx1201: wmma-result-as-ab, bad as an index
v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
v_swmmac_f32_16x16x32_f16 v[24:31], v[8:11], v[16:23], v0 ; expect: wait-states needs 1 (wmma-result-as-ab)

=== gfx1201: wmma-result-as-ab, good as an index
v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
v_nop
v_swmmac_f32_16x16x32_f16 v[24:31], v[8:11], v[16:23], v0

=== gfx1250: wmma-result-as-ab, bad
v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], v[0:7]
v_wmma_f32_16x16x4_f32 v[24:31], v[0:1], v[10:11], v[24:31] ; expect: wait-states needs 1 (wmma-result-as-ab)

=== gfx1250: wmma-result-as-ab, good
v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], v[0:7]
v_nop
v_wmma_f32_16x16x4_f32 v[24:31], v[0:1], v[10:11], v[24:31]

=== gfx1201: accumulators are interlocked
v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[16:23], v24

=== gfx1100 gfx1150 gfx1201: dealloc-vgprs, bad
global_store_b32 v0, v1, s[0:1]
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) ; expect: pipeline-hazard (dealloc-vgprs)
--- fixed
global_store_b32 v0, v1, s[0:1]
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)

=== gfx1100 gfx1150 gfx1201: dealloc-vgprs, good
global_store_b32 v0, v1, s[0:1]
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)

=== gfx1100 gfx1150: valu-parameter-load, bad
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
lds_param_load v1, attr0.x wait_vdst:2 ; expect: pipeline-hazard (valu-parameter-load)
--- fixed
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
lds_param_load v1, attr0.x wait_vdst:1

=== gfx1100 gfx1150: valu-parameter-load, good
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
lds_param_load v1, attr0.x wait_vdst:1

=== gfx1100 gfx1150: valu-parameter-load, bad after a transcendental
v_rcp_f32 v0, v1
v_mov_b32 v3, 0
lds_param_load v1, attr0.x wait_vdst:1 ; expect: pipeline-hazard (valu-parameter-load)
--- fixed
v_rcp_f32 v0, v1
v_mov_b32 v3, 0
lds_param_load v1, attr0.x wait_vdst:0

=== gfx1201: valu-parameter-load, bad
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
ds_param_load v1, attr0.x wait_va_vdst:2 wait_vm_vsrc:1 ; expect: pipeline-hazard (valu-parameter-load)
--- fixed
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
ds_param_load v1, attr0.x wait_va_vdst:1 wait_vm_vsrc:1

=== gfx1201: valu-parameter-load, good
v_add_f32 v0, v1, v2
v_mov_b32 v3, 0
ds_param_load v1, attr0.x wait_va_vdst:1 wait_vm_vsrc:1

=== gfx1201: valu-parameter-load, bad after a transcendental
v_rcp_f32 v0, v1
v_mov_b32 v3, 0
ds_param_load v1, attr0.x wait_va_vdst:1 wait_vm_vsrc:1 ; expect: pipeline-hazard (valu-parameter-load)
--- fixed
v_rcp_f32 v0, v1
v_mov_b32 v3, 0
ds_param_load v1, attr0.x wait_va_vdst:0 wait_vm_vsrc:1

=== gfx1100 gfx1150: vmem-parameter-load, bad
global_store_b32 v0, v1, s[0:1]
lds_param_load v1, attr0.x wait_vdst:15 ; expect: pipeline-hazard (vmem-parameter-load)
--- fixed
global_store_b32 v0, v1, s[0:1]
s_waitcnt_depctr depctr_vm_vsrc(0)
lds_param_load v1, attr0.x wait_vdst:15

=== gfx1100 gfx1150: vmem-parameter-load, good
global_store_b32 v0, v1, s[0:1]
s_waitcnt_depctr depctr_vm_vsrc(0)
lds_param_load v1, attr0.x wait_vdst:15

=== gfx1201: vmem-parameter-load, bad
global_store_b32 v0, v1, s[0:1]
ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:1 ; expect: pipeline-hazard (vmem-parameter-load)
--- fixed
global_store_b32 v0, v1, s[0:1]
ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:0

=== gfx1201: vmem-parameter-load, good
global_store_b32 v0, v1, s[0:1]
ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:0

=== gfx1100: trans-use, bad
v_rcp_f32 v1, v0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_add_f32 v2, v1, v1 ; expect: pipeline-hazard (trans-use)
--- fixed
v_rcp_f32 v1, v0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_waitcnt_depctr depctr_va_vdst(0)
v_add_f32 v2, v1, v1

=== gfx1100: trans-use, good
v_rcp_f32 v1, v0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_waitcnt_depctr depctr_va_vdst(0)
v_add_f32 v2, v1, v1

=== gfx1100: six vector instructions end it
v_rcp_f32 v1, v0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_add_f32 v2, v1, v1

=== gfx1100: so do two transcendentals
v_rcp_f32 v1, v0
v_rcp_f32 v3, v0
v_rcp_f32 v4, v0
v_add_f32 v2, v1, v1

=== gfx1100: and so does a memory instruction
v_rcp_f32 v1, v0
ds_store_b32 v3, v4
v_add_f32 v2, v1, v1

=== gfx1150 gfx1201: later chips check it
v_rcp_f32 v1, v0
v_add_f32 v2, v1, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: partial-forward, bad
v_mov_b32 v0, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_add_f32 v2, v0, v1 ; expect: pipeline-hazard (partial-forward)
--- fixed
v_mov_b32 v0, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_waitcnt_depctr depctr_va_vdst(0)
v_add_f32 v2, v0, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: partial-forward, good
v_mov_b32 v0, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_waitcnt_depctr depctr_va_vdst(0)
v_add_f32 v2, v0, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: the writes are too far apart
v_mov_b32 v0, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_add_f32 v2, v0, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: the read is too late
v_mov_b32 v0, 0
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_mov_b32 v9, 0
v_add_f32 v2, v0, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: the search ends at the head of a loop
v_mov_b32 v0, 0
loop:
s_mov_b64 exec, -1
v_mov_b32 v1, 0
v_add_f32 v2, v0, v1
s_waitcnt_depctr depctr_va_vdst(0)
s_cbranch_scc0 loop

=== gfx1100 gfx1150: 32 lanes are safe
v_mov_b32 v0, 0
s_mov_b32 exec_lo, -1
v_mov_b32 v1, 0
v_add_f32 v2, v0, v1

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-salu-write, bad
v_cndmask_b32 v0, v1, v2, s[2:3]
s_mov_b64 s[2:3], 0
s_mov_b32 s4, s2 ; expect: pipeline-hazard (mask-salu-write)
--- fixed
v_cndmask_b32 v0, v1, v2, s[2:3]
s_mov_b64 s[2:3], 0
s_waitcnt_depctr depctr_sa_sdst(0)
s_mov_b32 s4, s2

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-salu-write, good
v_cndmask_b32 v0, v1, v2, s[2:3]
s_mov_b64 s[2:3], 0
s_waitcnt_depctr depctr_sa_sdst(0)
s_mov_b32 s4, s2

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: another scalar source pushes the mask out
v_cndmask_b32 v0, v1, v2, s[2:3]
v_mov_b32 v3, s8
s_mov_b64 s[2:3], 0
s_mov_b32 s4, s2

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: a load has overwritten the mask
v_cndmask_b32 v0, v1, v2, s[2:3]
s_load_b64 s[2:3], s[0:1], 0x0
s_waitcnt lgkmcnt(0)
s_mov_b64 s[2:3], 0
s_mov_b32 s4, s2

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-valu-write, bad
v_cndmask_b32 v0, v1, v2, s[2:3]
v_cmp_eq_u32 s[2:3], v3, v4
v_cndmask_b32 v0, v1, v2, s[2:3] ; expect: pipeline-hazard (mask-valu-write)
--- fixed
v_cndmask_b32 v0, v1, v2, s[2:3]
v_cmp_eq_u32 s[2:3], v3, v4
s_waitcnt_depctr depctr_va_sdst(0)
v_cndmask_b32 v0, v1, v2, s[2:3]

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-valu-write, good
v_cndmask_b32 v0, v1, v2, s[2:3]
v_cmp_eq_u32 s[2:3], v3, v4
s_waitcnt_depctr depctr_va_sdst(0)
v_cndmask_b32 v0, v1, v2, s[2:3]

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-valu-write-vcc, bad
v_cndmask_b32 v0, v1, v2, vcc
v_cmp_eq_u32 vcc, v3, v4
v_cndmask_b32 v0, v1, v2, vcc ; expect: pipeline-hazard (mask-valu-write-vcc)
--- fixed
v_cndmask_b32 v0, v1, v2, vcc
v_cmp_eq_u32 vcc, v3, v4
s_waitcnt_depctr depctr_va_vcc(0)
v_cndmask_b32 v0, v1, v2, vcc

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: mask-valu-write-vcc, good
v_cndmask_b32 v0, v1, v2, vcc
v_cmp_eq_u32 vcc, v3, v4
s_waitcnt_depctr depctr_va_vcc(0)
v_cndmask_b32 v0, v1, v2, vcc

=== gfx1100:wavefrontsize64 gfx1150:wavefrontsize64: a chain of carries
v_add_co_ci_u32 v0, vcc, v1, v2, vcc
v_add_co_ci_u32 v3, vcc, v4, v5, vcc

=== gfx1201: sgpr-salu-write, bad
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_mov_b32 s4, s2 ; expect: pipeline-hazard (sgpr-salu-write)
--- fixed
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_wait_alu depctr_sa_sdst(0)
s_mov_b32 s4, s2

=== gfx1201: sgpr-salu-write, good
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_wait_alu depctr_sa_sdst(0)
s_mov_b32 s4, s2

=== gfx1201: sgpr-salu-write, bad for longer with a vector reader
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
v_mov_b32 v1, s2 ; expect: pipeline-hazard (sgpr-salu-write)
--- fixed
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_wait_alu depctr_sa_sdst(0)
v_mov_b32 v1, s2

=== gfx1201: sgpr-salu-write, good for longer with a vector reader
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_wait_alu depctr_sa_sdst(0)
v_mov_b32 v1, s2

=== gfx1201: ten scalar instructions end it
v_mov_b32 v0, s3
s_mov_b32 s2, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s9, 0
s_mov_b32 s4, s2

=== gfx1201: no vector instruction has read the pair
v_mov_b32 v0, s4
s_mov_b32 s2, 0
v_mov_b32 v1, s2

=== gfx1201: the read is on the trip before
loop:
s_add_co_u32 s2, s2, 1
v_mov_b32 v0, s2 ; expect: pipeline-hazard (sgpr-salu-write)
s_cbranch_scc0 loop

=== gfx1201: sgpr-valu-write, bad
v_mov_b32 v0, s2
v_readfirstlane_b32 s2, v1
v_mov_b32 v2, s2 ; expect: pipeline-hazard (sgpr-valu-write)
--- fixed
v_mov_b32 v0, s2
v_readfirstlane_b32 s2, v1
s_wait_alu depctr_va_sdst(0)
v_mov_b32 v2, s2

=== gfx1201: sgpr-valu-write, good
v_mov_b32 v0, s2
v_readfirstlane_b32 s2, v1
s_wait_alu depctr_va_sdst(0)
v_mov_b32 v2, s2

=== gfx1201: a scalar reader waits by itself
v_mov_b32 v0, s2
v_readfirstlane_b32 s2, v1
s_mov_b32 s4, s2
v_mov_b32 v2, s2

=== gfx1201: sgpr-valu-write-vcc, bad
v_cndmask_b32 v0, v1, v2, vcc_lo
v_cmp_eq_u32 vcc_lo, v3, v4
v_cndmask_b32 v0, v1, v2, vcc_lo ; expect: pipeline-hazard (sgpr-valu-write-vcc)
--- fixed
v_cndmask_b32 v0, v1, v2, vcc_lo
v_cmp_eq_u32 vcc_lo, v3, v4
s_wait_alu depctr_va_vcc(0)
v_cndmask_b32 v0, v1, v2, vcc_lo

=== gfx1201: sgpr-valu-write-vcc, good
v_cndmask_b32 v0, v1, v2, vcc_lo
v_cmp_eq_u32 vcc_lo, v3, v4
s_wait_alu depctr_va_vcc(0)
v_cndmask_b32 v0, v1, v2, vcc_lo
