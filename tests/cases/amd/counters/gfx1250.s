=== gfx1250: a source stays in use until its address is translated
global_store_b32 v0, v1, s[0:1]
global_store_b32 v2, v3, s[0:1]
v_mov_b32 v0, 0 ; expect: missing-wait needs xcnt(1)

=== gfx1250: a finished load has been translated, and so has all before it
global_store_b32 v4, v1, s[0:1]
global_load_b32 v2, v0, s[0:1]
s_wait_loadcnt 0x0
v_mov_b32 v0, 0
v_mov_b32 v4, 0

=== gfx1250: a load may overwrite a source
global_store_b32 v0, v1, s[0:1]
global_load_b32 v1, v0, s[2:3]

=== gfx1250: scalar accesses are translated in any order
s_load_b32 s4, s[0:1], 0x0
s_load_b32 s5, s[2:3], 0x0
s_mov_b32 s0, 0 ; expect: missing-wait needs xcnt(0)

=== gfx1250: the hardware waits where scalar and vector accesses alternate
s_load_b32 s4, s[0:1], 0x0
global_store_b32 v0, v1, s[2:3]
s_mov_b32 s0, 0

=== gfx1250: a replay must not repeat an atomic
global_store_b32 v0, v1, s[0:1]
global_atomic_add_u32 v0, v1, s[2:3] ; expect: missing-wait a replay would repeat this atomic

=== gfx1250:xnack-: without XNACK nothing is replayed
global_store_b32 v0, v1, s[0:1]
v_mov_b32 v0, 0

=== gfx1250: a whole kernel has to ask for the mode in which xcnt matters
.type plain,@function
plain:
  global_store_b32 v0, v1, s[0:1]
  v_mov_b32 v0, 0
  s_endpgm
.type grouped,@function
grouped:
  s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
  global_store_b32 v0, v1, s[0:1]
  v_mov_b32 v0, 0 ; expect: missing-wait needs xcnt(0)
  s_endpgm
.rodata
.amdhsa_kernel plain
.end_amdhsa_kernel
.amdhsa_kernel grouped
.end_amdhsa_kernel

=== gfx1250: banks tell registers with one number apart
s_set_vgpr_msb 0x40
ds_load_b32 v2, v0
s_set_vgpr_msb 0
v_mov_b32 v5, v2
s_set_vgpr_msb 1
v_mov_b32 v5, v2 ; expect: missing-wait v258 is read

=== gfx1250: asynchronous copies
global_load_async_to_lds_b128 v1, v0, s[0:1]
s_wait_loadcnt_dscnt 0x0
ds_load_b32 v2, v1 ; expect: lds-dma-wait needs asynccnt(0)

=== gfx1250: tensor copies
tensor_load_to_lds s[0:3], s[4:11]
s_wait_asynccnt 0x0
s_barrier_signal -1 ; expect: barrier-wait needs tensorcnt(0)
s_barrier_wait -1
ds_load_b32 v2, v1
