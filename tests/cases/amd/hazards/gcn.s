; The wait states of GCN and CDNA. Each bad case is one state short.

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-sgpr-vmem, bad
v_readfirstlane_b32 s4, v0
s_nop 3
buffer_load_dword v1, v0, s[4:7], 0 offen ; expect: wait-states needs 5 (valu-sgpr-vmem)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-sgpr-vmem, good
v_readfirstlane_b32 s4, v0
s_nop 4
buffer_load_dword v1, v0, s[4:7], 0 offen

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: a scalar write takes the place of the vector one
v_readfirstlane_b32 s4, v0
s_mov_b32 s4, 0
buffer_load_dword v1, v0, s[4:7], 0 offen

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-exec-vmem, bad but not reported
v_cmpx_eq_u32 vcc, v0, v1
buffer_load_dword v1, v0, s[4:7], 0 offen

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-exec-vmem, good with padding that is kept
v_cmpx_eq_u32 vcc, v0, v1
s_nop 6 ; expect: needless-padding 2 cycles
buffer_load_dword v1, v0, s[4:7], 0 offen
s_endpgm

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-sgpr-lane-select, bad
v_readfirstlane_b32 s4, v0
s_nop 2
v_readlane_b32 s5, v1, s4 ; expect: wait-states needs 4 (valu-sgpr-lane-select)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-sgpr-lane-select, good
v_readfirstlane_b32 s4, v0
s_nop 3
v_readlane_b32 s5, v1, s4

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vcc-div-fmas, bad
v_div_scale_f32 v1, vcc, v0, v0, v2
s_nop 2
v_div_fmas_f32 v3, v4, v5, v6 ; expect: wait-states needs 4 (valu-vcc-div-fmas)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vcc-div-fmas, good
v_div_scale_f32 v1, vcc, v0, v0, v2
s_nop 3
v_div_fmas_f32 v3, v4, v5, v6

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-zero-flag, bad
v_cmp_eq_u32 vcc, v0, v1
s_nop 3
v_mov_b32 v2, src_vccz ; expect: wait-states needs 5 (valu-zero-flag)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-zero-flag, good
v_cmp_eq_u32 vcc, v0, v1
s_nop 4
v_mov_b32 v2, src_vccz

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vgpr-dpp, bad
v_mov_b32 v1, v0
s_nop 0
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states needs 2 (valu-vgpr-dpp)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vgpr-dpp, good
v_mov_b32 v1, v0
s_nop 1
v_mov_b32_dpp v2, v1 row_shr:1

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vgpr-dpp-other, bad but not reported
v_mov_b32 v3, v0
v_add_f32_dpp v2, v1, v3 row_shr:1

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-vgpr-dpp-other, good with padding that is kept
v_mov_b32 v3, v0
s_nop 3 ; expect: needless-padding 2 cycles
v_add_f32_dpp v2, v1, v3 row_shr:1
s_endpgm

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-exec-dpp, bad
v_cmpx_eq_u32 vcc, v0, v1
s_nop 3
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states needs 5 (valu-exec-dpp)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: valu-exec-dpp, good
v_cmpx_eq_u32 vcc, v0, v1
s_nop 4
v_mov_b32_dpp v2, v1 row_shr:1

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-getreg, bad
s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
s_nop 0
s_getreg_b32 s1, hwreg(HW_REG_MODE) ; expect: wait-states needs 2 (setreg-getreg)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-getreg, good
s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
s_nop 1
s_getreg_b32 s1, hwreg(HW_REG_MODE)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-setreg, bad
s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
s_nop 0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3 ; expect: wait-states needs 2 (setreg-setreg)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-setreg, good
s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
s_nop 1
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: another hardware register
s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
s_getreg_b32 s1, hwreg(HW_REG_STATUS)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-rfe, bad
s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0
s_rfe_b64 s[2:3] ; expect: wait-states needs 1 (setreg-rfe)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-rfe, good
s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0
s_nop 0
s_rfe_b64 s[2:3]

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setvskip-getreg, bad
s_setvskip s0, 0
s_nop 0
s_getreg_b32 s1, hwreg(HW_REG_MODE) ; expect: wait-states needs 2 (setvskip-getreg)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setvskip-getreg, good
s_setvskip s0, 0
s_nop 1
s_getreg_b32 s1, hwreg(HW_REG_MODE)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-vskip, bad
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1
s_nop 0
v_mov_b32 v0, 0 ; expect: wait-states needs 2 (setreg-vskip)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: setreg-vskip, good
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1
s_nop 1
v_mov_b32 v0, 0

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-message, bad
s_mov_b32 m0, s0
s_sendmsg sendmsg(MSG_INTERRUPT) ; expect: wait-states needs 1 (salu-m0-message)

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-message, good
s_mov_b32 m0, s0
s_nop 0
s_sendmsg sendmsg(MSG_INTERRUPT)

=== gfx803 gfx900 gfx908: salu-m0-gds, bad
s_mov_b32 m0, s0
ds_write_b32 v0, v1 gds ; expect: wait-states needs 1 (salu-m0-gds)

=== gfx803 gfx900 gfx908: salu-m0-gds, good
s_mov_b32 m0, s0
s_nop 0
ds_write_b32 v0, v1 gds

=== gfx90a gfx942 gfx950: salu-m0-gds, bad
s_mov_b32 m0, s0
ds_gws_sema_v gds ; expect: wait-states needs 1 (salu-m0-gds)

=== gfx90a gfx942 gfx950: salu-m0-gds, good
s_mov_b32 m0, s0
s_nop 0
ds_gws_sema_v gds

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: LDS is interlocked with M0
s_mov_b32 m0, s0
ds_write_b32 v0, v1

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-movrel, bad
s_mov_b32 m0, s0
s_movrels_b32 s1, s2 ; expect: wait-states needs 1 (salu-m0-movrel)

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-movrel, good
s_mov_b32 m0, s0
s_nop 0
s_movrels_b32 s1, s2

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-lds, bad
s_mov_b32 m0, s0
ds_write_addtid_b32 v0 ; expect: wait-states needs 1 (salu-m0-lds)

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-lds, good
s_mov_b32 m0, s0
s_nop 0
ds_write_addtid_b32 v0

=== gfx900: salu-m0-lds, bad with an interpolation
s_mov_b32 m0, s0
v_interp_p1_f32 v1, v0, attr0.x ; expect: wait-states needs 1 (salu-m0-lds)

=== gfx900: salu-m0-lds, good with an interpolation
s_mov_b32 m0, s0
s_nop 0
v_interp_p1_f32 v1, v0, attr0.x

=== gfx942 gfx950: salu-m0-lds, bad with LDS DMA
s_mov_b32 m0, s0
global_load_lds_dword v[0:1], off ; expect: wait-states needs 1 (salu-m0-lds)

=== gfx942 gfx950: salu-m0-lds, good with LDS DMA
s_mov_b32 m0, s0
s_nop 0
global_load_lds_dword v[0:1], off

=== gfx900 gfx908: salu-m0-lds-direct, bad
s_mov_b32 m0, s0
v_mov_b32 v0, src_lds_direct ; expect: wait-states needs 1 (salu-m0-lds-direct)

=== gfx900 gfx908: salu-m0-lds-direct, good
s_mov_b32 m0, s0
s_nop 0
v_mov_b32 v0, src_lds_direct

=== gfx900 gfx908: salu-m0-interp-f16, bad but not reported
s_mov_b32 m0, s0
v_interp_p1ll_f16 v1, v0, attr0.x

=== gfx900 gfx908: salu-m0-interp-f16, good with padding that is kept
s_mov_b32 m0, s0
s_nop 2 ; expect: needless-padding 2 cycles
v_interp_p1ll_f16 v1, v0, attr0.x
s_endpgm

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-buffer-lds, bad but not reported
s_mov_b32 m0, s0
buffer_load_dword v0, s[4:7], 0 offen lds

=== gfx900 gfx908 gfx90a gfx942 gfx950: salu-m0-buffer-lds, good with padding that is kept
s_mov_b32 m0, s0
s_nop 2 ; expect: needless-padding 2 cycles
buffer_load_dword v0, s[4:7], 0 offen lds
s_endpgm

=== gfx803 gfx900 gfx908 gfx90a: wide-store-data, bad
buffer_store_dwordx4 v[0:3], v4, s[4:7], 0 offen
v_mov_b32 v2, 0 ; expect: wait-states needs 1 (wide-store-data)

=== gfx803 gfx900 gfx908 gfx90a: wide-store-data, good
buffer_store_dwordx4 v[0:3], v4, s[4:7], 0 offen
s_nop 0
v_mov_b32 v2, 0

=== gfx942 gfx950: wide-store-data, bad
buffer_store_dwordx4 v[0:3], v4, s[4:7], 0 offen
s_nop 0
v_mov_b32 v2, 0 ; expect: wait-states needs 2 (wide-store-data)

=== gfx942 gfx950: wide-store-data, good
buffer_store_dwordx4 v[0:3], v4, s[4:7], 0 offen
s_nop 1
v_mov_b32 v2, 0

=== gfx803 gfx900 gfx908 gfx90a gfx942 gfx950: a store with an SGPR offset, or of 64 bits
buffer_store_dwordx4 v[0:3], v4, s[4:7], s8 offen
v_mov_b32 v2, 0
flat_store_dwordx2 v[4:5], v[0:1]
v_mov_b32 v0, 0

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+ gfx1010:xnack+: smem-clause-source, bad
s_load_dword s4, s[0:1], 0x0
s_load_dword s0, s[2:3], 0x0 ; expect: pipeline-hazard (smem-clause-source)
--- fixed
s_load_dword s4, s[0:1], 0x0
s_nop 0
s_load_dword s0, s[2:3], 0x0

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+ gfx1010:xnack+: smem-clause-source, good
s_load_dword s4, s[0:1], 0x0
s_nop 0
s_load_dword s0, s[2:3], 0x0

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+ gfx1010:xnack+: smem-clause-own-source, bad
s_load_dword s4, s[0:1], 0x0
s_load_dword s2, s[2:3], 0x0 ; expect: pipeline-hazard (smem-clause-own-source)
--- fixed
s_load_dword s4, s[0:1], 0x0
s_nop 0
s_load_dword s2, s[2:3], 0x0

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+ gfx1010:xnack+: smem-clause-own-source, good
s_load_dword s4, s[0:1], 0x0
s_nop 0
s_load_dword s2, s[2:3], 0x0

=== gfx1250: smem-clause-own-source, bad
s_load_b32 s4, s[0:1], 0x0
s_load_b32 s2, s[2:3], 0x0 ; expect: pipeline-hazard (smem-clause-own-source)
--- fixed
s_load_b32 s4, s[0:1], 0x0
s_nop 0
s_load_b32 s2, s[2:3], 0x0

=== gfx1250: smem-clause-own-source, good
s_load_b32 s4, s[0:1], 0x0
s_nop 0
s_load_b32 s2, s[2:3], 0x0

=== gfx1250: smem-clause-source, bad
s_load_b32 s4, s[0:1], 0x0
s_load_b32 s0, s[2:3], 0x0 ; expect: pipeline-hazard (smem-clause-source) && missing-wait

=== gfx1250: smem-clause-source, good
s_load_b32 s4, s[0:1], 0x0
s_wait_xcnt 0x0
s_load_b32 s0, s[2:3], 0x0

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+: vmem-clause-source, bad
buffer_load_dword v1, v0, s[4:7], 0 offen
buffer_load_dword v0, v2, s[4:7], 0 offen ; expect: pipeline-hazard (vmem-clause-source)
--- fixed
buffer_load_dword v1, v0, s[4:7], 0 offen
s_nop 0
buffer_load_dword v0, v2, s[4:7], 0 offen

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+: vmem-clause-source, good
buffer_load_dword v1, v0, s[4:7], 0 offen
s_nop 0
buffer_load_dword v0, v2, s[4:7], 0 offen

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+: vmem-clause-own-source, bad
buffer_load_dword v1, v0, s[4:7], 0 offen
buffer_load_dword v2, v2, s[4:7], 0 offen ; expect: pipeline-hazard (vmem-clause-own-source)
--- fixed
buffer_load_dword v1, v0, s[4:7], 0 offen
s_nop 0
buffer_load_dword v2, v2, s[4:7], 0 offen

=== gfx803:xnack+ gfx900:xnack+ gfx908:xnack+ gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+: vmem-clause-own-source, good
buffer_load_dword v1, v0, s[4:7], 0 offen
s_nop 0
buffer_load_dword v2, v2, s[4:7], 0 offen

=== gfx90a gfx90a:xnack-: clauses are free unless replay is asked for
s_load_dword s4, s[0:1], 0x0
s_load_dword s0, s[2:3], 0x0

=== gfx942 gfx950: trans-forward, bad
v_exp_f32 v1, v0
v_add_f32 v2, v1, v1 ; expect: wait-states needs 1 (trans-forward)

=== gfx942 gfx950: trans-forward, good
v_exp_f32 v1, v0
s_nop 0
v_add_f32 v2, v1, v1

=== gfx942 gfx950: one transcendental feeds another
v_exp_f32 v1, v0
v_log_f32 v2, v1

=== gfx942 gfx950: partial-write-forward, bad
v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
v_add_f32 v2, v1, v1 ; expect: wait-states needs 1 (partial-write-forward)

=== gfx942 gfx950: partial-write-forward, good
v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
s_nop 0
v_add_f32 v2, v1, v1

=== gfx942 gfx950: partial-write-forward, bad with a byte
v_cvt_sr_fp8_f32 v1, v0, v3 op_sel:[0,0,0,1]
v_mov_b32 v1, 0 ; expect: wait-states needs 1 (partial-write-forward)

=== gfx942 gfx950: partial-write-forward, good with a byte
v_cvt_sr_fp8_f32 v1, v0, v3 op_sel:[0,0,0,1]
s_nop 0
v_mov_b32 v1, 0

=== gfx942 gfx950: valu-sgpr-valu, bad
v_readfirstlane_b32 s4, v0
s_nop 0
v_add_u32 v1, s4, v2 ; expect: wait-states needs 2 (valu-sgpr-valu)

=== gfx942 gfx950: valu-sgpr-valu, good
v_readfirstlane_b32 s4, v0
s_nop 1
v_add_u32 v1, s4, v2

=== gfx942 gfx950: valu-mask-valu, bad but not reported
v_add_co_u32 v0, vcc, v2, v4
v_addc_co_u32 v1, vcc, v3, v5, vcc

=== gfx942 gfx950: valu-mask-valu, good with padding that is kept
v_add_co_u32 v0, vcc, v2, v4
s_nop 3 ; expect: needless-padding 2 cycles
v_addc_co_u32 v1, vcc, v3, v5, vcc
s_endpgm

=== gfx942 gfx950: valu-exec-valu, bad
v_cmpx_eq_u32 vcc, v0, v1
s_nop 0
v_mov_b32 v2, exec_lo ; expect: wait-states needs 2 (valu-exec-valu)

=== gfx942 gfx950: valu-exec-valu, good
v_cmpx_eq_u32 vcc, v0, v1
s_nop 1
v_mov_b32 v2, exec_lo

=== gfx942 gfx950: valu-vgpr-readlane, bad
v_mov_b32 v1, v0
v_readfirstlane_b32 s0, v1 ; expect: wait-states needs 1 (valu-vgpr-readlane)

=== gfx942 gfx950: valu-vgpr-readlane, good
v_mov_b32 v1, v0
s_nop 0
v_readfirstlane_b32 s0, v1

=== gfx942 gfx950: valu-exec-lane, bad
v_cmpx_eq_u32 vcc, v0, v1
s_nop 2
v_readlane_b32 s0, v2, 0 ; expect: wait-states needs 4 (valu-exec-lane)

=== gfx942 gfx950: valu-exec-lane, good
v_cmpx_eq_u32 vcc, v0, v1
s_nop 3
v_readlane_b32 s0, v2, 0

=== gfx950: valu-vgpr-permlane-swap, bad
v_mov_b32 v1, v0
s_nop 0
v_permlane32_swap_b32 v1, v2 ; expect: wait-states needs 2 (valu-vgpr-permlane-swap)

=== gfx950: valu-vgpr-permlane-swap, good
v_mov_b32 v1, v0
s_nop 1
v_permlane32_swap_b32 v1, v2

=== gfx950: cmpx-permlane-swap, bad
v_cmpx_eq_u32 vcc, v0, v1
s_nop 2
v_permlane16_swap_b32 v2, v3 ; expect: wait-states needs 4 (cmpx-permlane-swap)

=== gfx950: cmpx-permlane-swap, good
v_cmpx_eq_u32 vcc, v0, v1
s_nop 3
v_permlane16_swap_b32 v2, v3
