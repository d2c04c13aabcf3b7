=== gfx803 gfx900 gfx942 gfx1030 gfx1100: an LDS write at a barrier
ds_write_b32 v0, v1
ds_read_b32 v4, v0
s_barrier ; expect: barrier-wait the LDS write on line 1 may still be in flight at this barrier, and LDS is read after it; needs lgkmcnt(1)
ds_read_b32 v2, v3

=== gfx1200 gfx1250: a split barrier
ds_add_u32 v0, v1
s_barrier_signal -1 ; expect: barrier-wait needs dscnt(0)
s_barrier_wait -1
ds_load_b32 v2, v3

=== gfx900 gfx1100: an atomic is a read
ds_write_b32 v0, v1
s_barrier ; expect: barrier-wait
ds_add_u32 v2, v3

=== gfx942 gfx1100: nothing reads it
ds_write_b32 v0, v1
s_barrier
s_endpgm

=== gfx942: the read is in the loop's next trip
again:
ds_read_b32 v2, v3
s_waitcnt lgkmcnt(0)
ds_write_b32 v0, v2
s_barrier ; expect: barrier-wait
s_cbranch_scc1 again
s_endpgm

=== gfx942: a second barrier publishes it in time
ds_write_b32 v0, v1
s_barrier
s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v2, v3

=== gfx900 gfx1100: loads and stores may cross
global_load_dword v2, v0, s[0:1]
global_store_dword v0, v1, s[2:3]
ds_read_b32 v4, v0
s_barrier
ds_read_b32 v5, v3

=== gfx1030:cumode gfx1100:cumode: in CU mode it is enough that the write has been sent
ds_write_b32 v0, v1
s_waitcnt_depctr depctr_vm_vsrc(0)
s_barrier
ds_read_b32 v2, v3

=== gfx942: a workgroup of one wave
.type one,@function
one:
  ds_write_b32 v0, v1
  s_barrier
  ds_read_b32 v2, v3
  s_endpgm
.type two,@function
two:
  ds_write_b32 v0, v1
  s_barrier ; expect: barrier-wait
  ds_read_b32 v2, v3
  s_endpgm
.amdgpu_metadata
amdhsa.kernels:
  - .max_flat_workgroup_size: 64
    .symbol: one.kd
  - .max_flat_workgroup_size: 128
    .symbol: two.kd
.end_amdgpu_metadata
