=== gfx900 gfx942 gfx950: a read of what a copy fills
buffer_load_dword v1, s[0:3], 0 offen lds
global_load_dword v4, v0, s[4:5]
s_waitcnt lgkmcnt(0)
ds_read_b32 v2, v3 ; expect: lds-dma-wait needs vmcnt(1)

=== gfx942 gfx950: the wait belongs before the barrier
global_load_lds_dword v1, s[0:1]
s_barrier ; expect: barrier-wait the LDS DMA on line 1
s_waitcnt vmcnt(0)
ds_read_b32 v2, v3

=== gfx950: also where the next copy starts before the read
global_load_lds_dword v1, s[0:1]
s_barrier ; expect: barrier-wait the LDS DMA on line 1
s_add_u32 m0, s8, s9
s_nop 0
global_load_lds_dword v1, s[2:3]
ds_read_b32 v2, v3

=== gfx942: it does not count on lgkmcnt
ds_read_b32 v2, v3
global_load_lds_dword v1, s[0:1]
s_waitcnt lgkmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs lgkmcnt(0)

=== gfx950: addresses tell two buffers apart
v_lshlrev_b32 v3, 2, v0
s_mov_b32 m0, 0
s_nop 0
global_load_lds_dword v1, s[0:1]
s_mov_b32 m0, 0x1000
s_nop 0
global_load_lds_dword v1, s[2:3]
s_waitcnt vmcnt(1)
ds_read_b32 v4, v3
ds_read_b32 v5, v3 offset:0x1000 ; expect: lds-dma-wait the LDS DMA on line 7

=== gfx950: without addresses, a finished copy is what the read is for
global_load_lds_dword v1, s[0:1]
s_add_u32 m0, s8, s9
s_nop 0
global_load_lds_dword v1, s[2:3]
s_waitcnt vmcnt(1)
s_barrier
ds_read_b32 v4, v3

=== gfx950: a loop that never waits for its copies
ds_write_b32 v3, v4
s_waitcnt lgkmcnt(0)
again:
s_xor_b32 m0, m0, 0x1000
s_nop 0
global_load_lds_dword v1, s[0:1]
ds_read_b32 v4, v3 ; expect: lds-dma-wait
s_cbranch_scc1 again
s_endpgm
