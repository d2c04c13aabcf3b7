=== gfx900 gfx942 gfx1100: a release of LDS leaves global memory alone
global_store_dword v0, v1, s[0:1]
ds_write_b32 v0, v1
; gpuasm: fence(release, workgroup, lds)
s_barrier ; expect: incomplete-fence the LDS write on line 2
--- fixed
global_store_dword v0, v1, s[0:1]
ds_write_b32 v0, v1
; gpuasm: fence(release, workgroup, lds)
s_waitcnt lgkmcnt(0)
s_barrier

=== gfx900 gfx942: before gfx10 a workgroup sees global memory in order
global_store_dword v0, v1, s[0:1]
s_barrier ; gpuasm: fence(acq_rel, workgroup, global)

=== gfx90a:tgsplit gfx1030 gfx1100: unless it is spread over two caches
global_store_dword v0, v1, s[0:1]
; gpuasm: fence(release, workgroup, global)
s_barrier ; expect: incomplete-fence the store on line 1

=== gfx1100: a wave sees its own accesses in order
global_store_b32 v0, v1, s[0:1]
; gpuasm: fence(acq_rel, wave)
global_store_b32 v0, v2, s[2:3]

=== gfx1100: classes are apart
image_store v1, v[2:3], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D
; gpuasm: fence(release, agent, global)
v_nop
; gpuasm: fence(release, agent, image)
v_nop ; expect: incomplete-fence needs vscnt(0)

=== gfx942 gfx950: a release writes the cache back
global_store_dword v0, v1, s[0:1]
; gpuasm: fence(release, agent)
global_store_dword v0, v2, s[2:3] sc1 ; expect: incomplete-fence needs vmcnt(0) and buffer_wbl2 sc1
--- fixed
global_store_dword v0, v1, s[0:1]
; gpuasm: fence(release, agent)
buffer_wbl2 sc1
s_waitcnt vmcnt(0)
global_store_dword v0, v2, s[2:3] sc1

=== gfx1030: an acquire waits for the flag, then invalidates
global_load_dword v1, v0, s[0:1] glc dlc
; gpuasm: fence(acquire, agent, global)
global_load_dword v2, v0, s[2:3] ; expect: incomplete-fence the load on line 1
--- fixed
global_load_dword v1, v0, s[0:1] glc dlc
; gpuasm: fence(acquire, agent, global)
s_waitcnt vmcnt(0)
buffer_gl1_inv
buffer_gl0_inv
global_load_dword v2, v0, s[2:3]

=== gfx1200: an invalidation of too small a scope
; gpuasm: fence(acquire, system, global)
global_inv scope:SCOPE_SE
global_load_b32 v2, v0, s[2:3] ; expect: incomplete-fence global_inv scope:SCOPE_SYS

=== gfx942: the same on gfx942
; gpuasm: fence(acquire, system, global)
buffer_inv sc1
global_load_dword v2, v0, s[2:3] ; expect: incomplete-fence buffer_inv sc0 sc1

=== gfx942: a wider one will do
; gpuasm: fence(acquire, agent, global)
buffer_inv sc0 sc1
global_load_dword v2, v0, s[2:3]

=== gfx942: a comment that makes no sense
; gpuasm: fence(release, galaxy) ; expect: invalid-syntax `galaxy` is no ordering
s_barrier
