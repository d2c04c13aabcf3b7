; The hazards of gfx10.

=== gfx1010: vmem-sgpr-overwrite, bad
global_load_dword v1, v0, s[4:5]
s_mov_b32 s4, 0 ; expect: pipeline-hazard (vmem-sgpr-overwrite)
--- fixed
global_load_dword v1, v0, s[4:5]
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 s4, 0

=== gfx1010: vmem-sgpr-overwrite, good
global_load_dword v1, v0, s[4:5]
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 s4, 0

=== gfx1010: vmem-sgpr-overwrite, bad with EXEC
ds_write_b32 v0, v1
s_mov_b32 exec_lo, s0 ; expect: pipeline-hazard (vmem-sgpr-overwrite)
--- fixed
ds_write_b32 v0, v1
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 exec_lo, s0

=== gfx1010: vmem-sgpr-overwrite, good with EXEC
ds_write_b32 v0, v1
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 exec_lo, s0

=== gfx1010: a vector instruction or the counter ends it
global_load_dword v1, v0, s[4:5]
v_nop
s_mov_b32 s4, 0
global_load_dword v1, v0, s[4:5]
s_waitcnt vmcnt(0)
s_mov_b32 s4, 0

=== gfx1010: vmem-sgpr-overwrite, bad with the wrong counter
global_store_dword v0, v1, s[4:5]
s_waitcnt vmcnt(0)
s_mov_b32 s4, 0 ; expect: pipeline-hazard (vmem-sgpr-overwrite)
--- fixed
global_store_dword v0, v1, s[4:5]
s_waitcnt vmcnt(0)
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 s4, 0

=== gfx1010: vmem-sgpr-overwrite, good with the wrong counter
global_store_dword v0, v1, s[4:5]
s_waitcnt vmcnt(0)
s_waitcnt_depctr depctr_vm_vsrc(0)
s_mov_b32 s4, 0

=== gfx1010: smem-sgpr-overwrite, bad
s_load_dword s4, s[0:1], 0x0
v_readfirstlane_b32 s0, v0 ; expect: pipeline-hazard (smem-sgpr-overwrite)
--- fixed
s_load_dword s4, s[0:1], 0x0
s_mov_b32 null, 0
v_readfirstlane_b32 s0, v0

=== gfx1010: smem-sgpr-overwrite, good
s_load_dword s4, s[0:1], 0x0
s_mov_b32 null, 0
v_readfirstlane_b32 s0, v0

=== gfx1010: exec-read-overwrite, bad
s_mov_b32 s0, exec_lo
v_cmpx_eq_u32 v0, v1 ; expect: pipeline-hazard (exec-read-overwrite)
--- fixed
s_mov_b32 s0, exec_lo
s_waitcnt_depctr depctr_sa_sdst(0)
v_cmpx_eq_u32 v0, v1

=== gfx1010: exec-read-overwrite, good
s_mov_b32 s0, exec_lo
s_waitcnt_depctr depctr_sa_sdst(0)
v_cmpx_eq_u32 v0, v1

=== gfx1010: cmpx-permlane, bad
v_cmpx_eq_u32 v0, v1
v_nop
v_permlanex16_b32 v2, v3, s0, s1 ; expect: pipeline-hazard (cmpx-permlane)
--- fixed
v_cmpx_eq_u32 v0, v1
v_nop
v_mov_b32_e32 v3, v3
v_permlanex16_b32 v2, v3, s0, s1

=== gfx1010: cmpx-permlane, good
v_cmpx_eq_u32 v0, v1
v_nop
v_mov_b32_e32 v3, v3
v_permlanex16_b32 v2, v3, s0, s1

=== gfx1010: lds-branch-vmem, bad
ds_write_b32 v0, v2
s_cbranch_scc0 next
next:
global_load_dword v1, v0, s[4:5] ; expect: pipeline-hazard (lds-branch-vmem)
--- fixed
ds_write_b32 v0, v2
s_cbranch_scc0 next
next:
s_waitcnt_vscnt null, 0x0
global_load_dword v1, v0, s[4:5]

=== gfx1010: lds-branch-vmem, good
ds_write_b32 v0, v2
s_cbranch_scc0 next
next:
s_waitcnt_vscnt null, 0x0
global_load_dword v1, v0, s[4:5]

=== gfx1010: vmem-branch-lds, bad
global_load_dword v1, v0, s[4:5]
s_cbranch_scc0 next
next:
ds_write_b32 v0, v2 ; expect: pipeline-hazard (vmem-branch-lds)
--- fixed
global_load_dword v1, v0, s[4:5]
s_cbranch_scc0 next
next:
s_waitcnt_vscnt null, 0x0
ds_write_b32 v0, v2

=== gfx1010: vmem-branch-lds, good
global_load_dword v1, v0, s[4:5]
s_cbranch_scc0 next
next:
s_waitcnt_vscnt null, 0x0
ds_write_b32 v0, v2

=== gfx1010: LDS and memory with no branch between
global_load_dword v1, v0, s[4:5]
ds_write_b32 v0, v2
global_load_dword v1, v0, s[4:5]

=== gfx1010: nsa-buffer, bad
image_sample_d v[20:23], [v0, v2, v4, v6, v8, v10], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
buffer_load_dword v1, v0, s[4:7], 0 offen offset:4 ; expect: wait-states needs 1 (nsa-buffer)

=== gfx1010: nsa-buffer, good
image_sample_d v[20:23], [v0, v2, v4, v6, v8, v10], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
s_nop 0
buffer_load_dword v1, v0, s[4:7], 0 offen offset:4

=== gfx1010: writelane-nsa, bad but not reported
v_writelane_b32 v30, s0, 0
image_sample_d v[20:23], [v0, v2, v4, v6, v8, v10], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D

=== gfx1010: writelane-nsa, good with padding that is kept
v_writelane_b32 v30, s0, 0
s_nop 2 ; expect: needless-padding 2 cycles
image_sample_d v[20:23], [v0, v2, v4, v6, v8, v10], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
s_endpgm

=== gfx1010 gfx1030: float-atomic-denorm-mode, bad
global_atomic_fmax v[0:1], v2, off
s_nop 1
s_denorm_mode 0 ; expect: wait-states needs 3 (float-atomic-denorm-mode)

=== gfx1010 gfx1030: float-atomic-denorm-mode, good
global_atomic_fmax v[0:1], v2, off
s_nop 2
s_denorm_mode 0

=== gfx1030: gfx1030 checks the rest
global_load_dword v1, v0, s[4:5]
s_mov_b32 s4, 0
v_cmpx_eq_u32 v0, v2
v_permlanex16_b32 v2, v3, s0, s1
v_mov_b32_dpp v4, v2 row_shr:1
