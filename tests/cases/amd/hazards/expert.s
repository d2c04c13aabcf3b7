; Expert scheduling mode.

=== gfx1201 gfx1250: expert-va-vdst, bad
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_mov_b32 v1, 0
v_mov_b32 v3, 0
v_mov_b32 v4, 0
ds_store_b32 v1, v2 ; expect: pipeline-hazard (expert-va-vdst)
--- fixed
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_mov_b32 v1, 0
v_mov_b32 v3, 0
v_mov_b32 v4, 0
s_wait_alu depctr_va_vdst(2)
ds_store_b32 v1, v2

=== gfx1201 gfx1250: expert-va-vdst, good
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_mov_b32 v1, 0
v_mov_b32 v3, 0
v_mov_b32 v4, 0
s_wait_alu depctr_va_vdst(2)
ds_store_b32 v1, v2

=== gfx1201 gfx1250: expert-va-vdst, bad when the younger work is on another unit
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_rcp_f32 v1, v0
v_mov_b32 v3, 0
ds_store_b32 v1, v2 ; expect: pipeline-hazard (expert-va-vdst)
--- fixed
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_rcp_f32 v1, v0
v_mov_b32 v3, 0
s_wait_alu depctr_va_vdst(0)
ds_store_b32 v1, v2

=== gfx1201 gfx1250: expert-va-vdst, good when the younger work is on another unit
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_rcp_f32 v1, v0
v_mov_b32 v3, 0
s_wait_alu depctr_va_vdst(0)
ds_store_b32 v1, v2

=== gfx1201 gfx1250: a count that is too high
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_mov_b32 v1, 0
v_mov_b32 v3, 0
s_wait_alu depctr_va_vdst(2)
ds_store_b32 v1, v2 ; expect: pipeline-hazard depctr_va_vdst(1)
--- fixed
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
v_mov_b32 v1, 0
v_mov_b32 v3, 0
s_wait_alu depctr_va_vdst(1)
ds_store_b32 v1, v2

=== gfx1201 gfx1250: expert-vm-vsrc, bad
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
ds_store_b32 v1, v2
ds_store_b32 v3, v4
v_mov_b32 v2, 0 ; expect: pipeline-hazard (expert-vm-vsrc)
--- fixed
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
ds_store_b32 v1, v2
ds_store_b32 v3, v4
s_wait_alu depctr_vm_vsrc(1)
v_mov_b32 v2, 0

=== gfx1201 gfx1250: expert-vm-vsrc, good
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
ds_store_b32 v1, v2
ds_store_b32 v3, v4
s_wait_alu depctr_vm_vsrc(1)
v_mov_b32 v2, 0

=== gfx1201 gfx1250: a finished access has read its sources
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
ds_store_b32 v1, v2
s_wait_dscnt 0x0
s_mov_b32 s0, 0
v_mov_b32 v2, 0

=== gfx1201 gfx1250: another counter says nothing
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
ds_store_b32 v1, v2
s_wait_loadcnt 0x0
s_mov_b32 s0, 0
v_mov_b32 v2, 0 ; expect: pipeline-hazard (expert-vm-vsrc)

=== gfx1201 gfx1250: the mode is left again
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 0
v_mov_b32 v1, 0
ds_store_b32 v1, v2
v_mov_b32 v2, 0
