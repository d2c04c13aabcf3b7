; Control flow, messages and fixes.

=== gfx942: the message
v_mov_b32 v1, v0
s_nop 0
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states v1 is read 1 wait state after v_mov_b32 writes it on line 1; gfx942 needs 2

=== gfx942: the shortest path counts
v_readfirstlane_b32 s4, v0
s_cbranch_scc0 skip
s_nop 7
skip:
buffer_load_dword v1, v0, s[4:7], 0 offen ; expect: wait-states 1 wait state

=== gfx942: around a loop
loop:
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states 1 wait state
s_nop 4
v_mov_b32 v1, v2
s_cbranch_scc0 loop

=== gfx942: one missing nop is one finding
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
v_accvgpr_read_b32 v0, a0 ; expect: wait-states
v_accvgpr_read_b32 v1, a1

=== gfx942: a call ends every hazard
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_swappc_b64 s[30:31], s[0:1]
v_accvgpr_read_b32 v0, a0

=== gfx942: a half-typed nop costs one finding
v_mov_b32 v1, v0
s_no ; expect: unanalysed
v_mov_b32_dpp v2, v1 row_shr:1

=== gfx942: a nop that is there grows
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
s_waitcnt lgkmcnt(0)
v_accvgpr_read_b32 v0, a0 ; expect: wait-states
--- fixed
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
s_waitcnt lgkmcnt(0)
v_accvgpr_read_b32 v0, a0

=== gfx950: past sixteen states there are two
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 3
v_accvgpr_read_b32 v0, a0 ; expect: wait-states
--- fixed
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 3
v_accvgpr_read_b32 v0, a0

=== gfx942: padding goes after a label
v_mov_b32 v1, v0
s_cbranch_scc0 next
s_nop 3
next:
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states
--- fixed
v_mov_b32 v1, v0
s_cbranch_scc0 next
s_nop 3
next:
s_nop 0
v_mov_b32_dpp v2, v1 row_shr:1

=== gfx942: a numeric branch keeps its target
s_cbranch_scc0 3
v_mov_b32 v1, v0
v_mov_b32_dpp v2, v1 row_shr:1 ; expect: wait-states
s_endpgm
--- fixed
s_cbranch_scc0 4
v_mov_b32 v1, v0
s_nop 1
v_mov_b32_dpp v2, v1 row_shr:1
s_endpgm

=== gfx942: a hazard within a macro is mended in its body
.macro step r
v_mov_b32 \r, v0
v_mov_b32_dpp v9, \r row_shr:1
.endm
step v1 ; expect: wait-states
step v2 ; expect: wait-states
--- fixed
.macro step r
v_mov_b32 \r, v0
s_nop 1
v_mov_b32_dpp v9, \r row_shr:1
.endm
step v1
step v2

=== gfx942: one that crosses a call is mended before it
.macro shift
s_nop 0
v_mov_b32_dpp v2, v1 row_shr:1
.endm
v_mov_b32 v1, v0
shift ; expect: wait-states
--- fixed
.macro shift
s_nop 0
v_mov_b32_dpp v2, v1 row_shr:1
.endm
v_mov_b32 v1, v0
s_nop 0
shift

=== gfx1100: a wait that is there is made stronger
v_rcp_f32 v1, v0
s_waitcnt_depctr 0xfffe
v_add_f32 v2, v1, v1 ; expect: pipeline-hazard
--- fixed
v_rcp_f32 v1, v0
s_waitcnt_depctr 0xffe
v_add_f32 v2, v1, v1

=== gfx1100: s_delay_alu stays with its instruction
v_rcp_f32 v1, v0
s_delay_alu instid0(TRANS32_DEP_1)
v_add_f32 v2, v1, v1 ; expect: pipeline-hazard
--- fixed
v_rcp_f32 v1, v0
s_waitcnt_depctr depctr_va_vdst(0)
s_delay_alu instid0(TRANS32_DEP_1)
v_add_f32 v2, v1, v1

=== gfx1201: a wait after s_getpc moves the relocations
v_mov_b32 v0, s0
s_getpc_b64 s[0:1]
s_add_co_u32 s0, s0, table@rel32@lo+4 ; expect: pipeline-hazard
s_add_co_ci_u32 s1, s1, table@rel32@hi+12
--- fixed
v_mov_b32 v0, s0
s_getpc_b64 s[0:1]
s_wait_alu depctr_sa_sdst(0)
s_add_co_u32 s0, s0, table@rel32@lo+8
s_add_co_ci_u32 s1, s1, table@rel32@hi+16

=== gfx1250: several v_nop
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_mov_b32 v50, v1 ; expect: wait-states
--- fixed
v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32
v_nop
v_nop
v_mov_b32 v50, v1

=== gfx1100: the nop before a deallocation is kept
v_mov_b32 v0, 0
s_nop 2 ; expect: needless-padding 2 cycles
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
s_endpgm

=== gfx90a: a nop that breaks a clause is kept
s_load_dword s4, s[0:1], 0x0
s_nop 2 ; expect: needless-padding 2 cycles
s_load_dword s0, s[2:3], 0x0
s_endpgm
