=== gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1150: loads finish in order
global_load_dword v2, v0, s[0:1]
global_load_dword v3, v0, s[2:3]
global_load_dword v4, v0, s[4:5]
s_waitcnt vmcnt(2)
v_mov_b32 v5, v2
v_mov_b32 v5, v3 ; expect: missing-wait v3 is read while the load on line 2 may still be in flight; needs vmcnt(1)

=== gfx803 gfx810: buffer loads
buffer_load_dword v2, v0, s[0:3], 0 offen
buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 offen
v_mov_b32 v8, v6 ; expect: missing-wait needs vmcnt(0)

=== gfx1200 gfx1250: loadcnt
global_load_b32 v2, v0, s[0:1]
global_load_b32 v3, v0, s[2:3]
v_mov_b32 v5, v2 ; expect: missing-wait needs loadcnt(1)

=== gfx900 gfx942: before gfx10 a store counts with the loads
global_load_dword v2, v0, s[0:1]
global_store_dword v0, v1, s[2:3]
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2

=== gfx1010 gfx1030 gfx1100: from gfx10 on it does not
global_load_dword v2, v0, s[0:1]
global_store_dword v0, v1, s[2:3]
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx900 gfx1030 gfx1100: a store has read its data when it issues
global_store_dword v0, v1, s[2:3]
v_mov_b32 v1, 0

=== gfx900 gfx1030 gfx1100: an atomic has a result only if it asks for one
global_atomic_add v2, v0, v1, s[0:1] glc
buffer_atomic_add v3, v0, s[4:7], 0 offen
v_mov_b32 v5, v3
v_mov_b32 v5, v2 ; expect: missing-wait v2
buffer_atomic_add v3, v0, s[4:7], 0 offen glc
v_mov_b32 v5, v3 ; expect: missing-wait v3

=== gfx942 gfx950: sc0 asks for it
buffer_atomic_add v3, v0, s[4:7], 0 offen sc0
v_mov_b32 v5, v3 ; expect: missing-wait v3

=== gfx1200: and so does th
buffer_atomic_add_u32 v3, v0, s[4:7], null offen th:TH_ATOMIC_RETURN
v_mov_b32 v5, v3 ; expect: missing-wait needs loadcnt(0)

=== gfx900 gfx942 gfx1030 gfx1100: a load may overwrite a load, and nothing else may
global_load_dword v2, v0, s[0:1]
global_load_dword v2, v0, s[2:3]
v_mov_b32 v2, 0 ; expect: missing-wait v2 is overwritten while the load on line 2

=== gfx1200 gfx1250: on gfx12 not even that
global_load_b32 v2, v0, s[0:1]
global_load_b32 v2, v0, s[2:3] ; expect: missing-wait v2 is overwritten

=== gfx1030 gfx1100: samples and loads share a counter, but write in any order
image_sample v2, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
global_load_dword v3, v0, s[12:13]
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2
image_sample v3, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D ; expect: missing-wait v3 is overwritten

=== gfx1100 gfx1153: a sample may overwrite a sample
image_sample v2, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_sample v2, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D

=== gfx1150 gfx1151: unless one may run as a plain load
image_sample v2, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_sample v2, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D ; expect: missing-wait v2 is overwritten

=== gfx1200: samples and ray queries have counters of their own
image_sample v2, [v0, v1], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_msaa_load v[8:11], [v0, v1, v3], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D_MSAA
image_bvh_intersect_ray v[4:7], [v20, v21, v[22:24], v[25:27], v[28:30]], s[12:15]
s_wait_loadcnt 0x0
v_mov_b32 v12, v2 ; expect: missing-wait needs samplecnt(1)
v_mov_b32 v12, v4 ; expect: missing-wait needs bvhcnt(0)

=== gfx1200: global_inv counts as a load
global_load_b32 v2, v0, s[0:1]
global_inv scope:SCOPE_SE
s_wait_loadcnt 0x1
v_mov_b32 v5, v2

=== gfx1030: an older cache invalidation does not
global_load_dword v2, v0, s[0:1]
buffer_gl0_inv
s_waitcnt vmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs vmcnt(0)

=== gfx803: a full counter stalls issue, so the oldest load has finished
buffer_load_dword v2, v0, s[0:3], 0 offen
buffer_load_dword v3, v0, s[0:3], 0 offen
.rept 14
buffer_store_dword v1, v0, s[0:3], 0 offen
.endr
v_mov_b32 v5, v2
v_mov_b32 v5, v3 ; expect: missing-wait needs vmcnt(14)
