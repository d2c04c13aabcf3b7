; The hazards of gfx1250.

=== gfx1250: trans-coexec, bad
v_rcp_f32 v1, v0
v_add_f32 v2, v1, v1 ; expect: wait-states needs 1 (trans-coexec)

=== gfx1250: trans-coexec, good
v_rcp_f32 v1, v0
v_nop
v_add_f32 v2, v1, v1

=== gfx1250: trans-coexec-source, bad on an SGPR
v_s_exp_f32 s2, s3
v_readfirstlane_b32 s3, v0 ; expect: wait-states needs 1 (trans-coexec-source)

=== gfx1250: trans-coexec-source, good on an SGPR
v_s_exp_f32 s2, s3
v_nop
v_readfirstlane_b32 s3, v0

=== gfx1250: trans-coexec-source, bad
v_rcp_f32 v1, v0
v_mov_b32 v0, 0 ; expect: wait-states needs 1 (trans-coexec-source)

=== gfx1250: trans-coexec-source, good
v_rcp_f32 v1, v0
v_nop
v_mov_b32 v0, 0

=== gfx1250: wmma-coexec-wmma, bad
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47] ; expect: wait-states needs 5 (wmma-coexec-wmma)

=== gfx1250: wmma-coexec-wmma, good
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47]

=== gfx1250: wmma-coexec-wmma, bad after iu8
v_wmma_i32_16x16x64_iu8 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47] ; expect: wait-states needs 9 (wmma-coexec-wmma)

=== gfx1250: wmma-coexec-wmma, good after iu8
v_wmma_i32_16x16x64_iu8 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47]

=== gfx1250: wmma-coexec-wmma, bad after a sparse one
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47] ; expect: wait-states needs 3 (wmma-coexec-wmma)

=== gfx1250: wmma-coexec-wmma, good after a sparse one
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_nop
v_nop
v_nop
v_wmma_f32_16x16x32_f16 v[40:47], v[0:7], v[16:23], v[40:47]

=== gfx1250: wmma-coexec-read, bad
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_mov_b32 v50, v1 ; expect: wait-states needs 4 (wmma-coexec-read)

=== gfx1250: wmma-coexec-read, good
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_mov_b32 v50, v1

=== gfx1250: wmma-coexec-read, bad after iu8
v_wmma_i32_16x16x64_iu8 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_mov_b32 v50, v1 ; expect: wait-states needs 8 (wmma-coexec-read)

=== gfx1250: wmma-coexec-read, good after iu8
v_wmma_i32_16x16x64_iu8 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_nop
v_mov_b32 v50, v1

=== gfx1250: wmma-coexec-read, bad after a sparse one
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_nop
v_mov_b32 v50, v1 ; expect: wait-states needs 2 (wmma-coexec-read)

=== gfx1250: wmma-coexec-read, good after a sparse one
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_nop
v_nop
v_mov_b32 v50, v1

=== gfx1250: wmma-coexec-overwrite, bad
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_mov_b32 v1, 0 ; expect: wait-states needs 4 (wmma-coexec-overwrite)

=== gfx1250: wmma-coexec-overwrite, good
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_mov_b32 v1, 0

=== gfx1250: wmma-coexec-overwrite, bad on A
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_mov_b32 v8, 0 ; expect: wait-states needs 4 (wmma-coexec-overwrite)

=== gfx1250: wmma-coexec-overwrite, good on A
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_nop
v_nop
v_nop
v_nop
v_mov_b32 v8, 0

=== gfx1250: s_nop is no vector instruction
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
s_nop 7
v_mov_b32 v50, v1 ; expect: wait-states 0 vector instructions

=== gfx1250: another bank holds other registers
v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]
s_set_vgpr_msb 1
v_mov_b32 v50, v1

=== gfx1250: scratch-base, bad
s_mov_b32 s102, 0
s_mov_b32 s0, src_flat_scratch_base_lo ; expect: pipeline-hazard (scratch-base)
--- fixed
s_mov_b32 s102, 0
s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)
s_mov_b32 s0, src_flat_scratch_base_lo

=== gfx1250: scratch-base, good
s_mov_b32 s102, 0
s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)
s_mov_b32 s0, src_flat_scratch_base_lo

=== gfx1250: getreg-status, bad
s_cmp_eq_u32 s0, 0
s_getreg_b32 s1, hwreg(HW_REG_WAVE_STATE_PRIV) ; expect: pipeline-hazard (getreg-status)
--- fixed
s_cmp_eq_u32 s0, 0
s_wait_alu 0
s_getreg_b32 s1, hwreg(HW_REG_WAVE_STATE_PRIV)

=== gfx1250: getreg-status, good
s_cmp_eq_u32 s0, 0
s_wait_alu 0
s_getreg_b32 s1, hwreg(HW_REG_WAVE_STATE_PRIV)

=== gfx1250: setreg-mode, bad
v_mov_b32 v0, 0
v_nop
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 1), 1 ; expect: wait-states needs 2 (setreg-mode)

=== gfx1250: setreg-mode, good
v_mov_b32 v0, 0
v_nop
v_nop
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 1), 1

=== gfx1250: memory-async-arrival, bad
ds_store_b32 v1, v2
ds_atomic_async_barrier_arrive_b64 v0 ; expect: pipeline-hazard (memory-async-arrival)
--- fixed
ds_store_b32 v1, v2
s_wait_alu depctr_vm_vsrc(0)
ds_atomic_async_barrier_arrive_b64 v0

=== gfx1250: memory-async-arrival, good
ds_store_b32 v1, v2
s_wait_alu depctr_vm_vsrc(0)
ds_atomic_async_barrier_arrive_b64 v0

=== gfx1250: async-arrival-memory, bad
ds_atomic_async_barrier_arrive_b64 v0
ds_store_b32 v1, v2 ; expect: pipeline-hazard (async-arrival-memory)
--- fixed
ds_atomic_async_barrier_arrive_b64 v0
s_wait_alu depctr_vm_vsrc(0)
ds_store_b32 v1, v2

=== gfx1250: async-arrival-memory, good
ds_atomic_async_barrier_arrive_b64 v0
s_wait_alu depctr_vm_vsrc(0)
ds_store_b32 v1, v2
