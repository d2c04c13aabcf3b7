=== gfx803 gfx900 gfx942 gfx1030 gfx1100: scalar loads finish in any order
s_load_dword s4, s[0:1], 0x0
s_load_dword s5, s[0:1], 0x4
s_waitcnt lgkmcnt(1)
s_add_u32 s6, s4, 1 ; expect: missing-wait s4 is read while the scalar load on line 1 may still be in flight; needs lgkmcnt(0)

=== gfx1200 gfx1250: on kmcnt
s_load_b32 s4, s[0:1], 0x0
s_wait_dscnt 0x0
s_add_u32 s6, s4, 1 ; expect: missing-wait needs kmcnt(0)

=== gfx900 gfx1100 gfx1200: so one may not overwrite another
s_load_dword s4, s[0:1], 0x0
s_load_dword s4, s[0:1], 0x4 ; expect: missing-wait s4 is overwritten

=== gfx803 gfx900 gfx950 gfx1030 gfx1100: LDS accesses finish in order, and may overwrite each other
ds_read_b32 v2, v0
ds_read_b32 v2, v0 offset:4
ds_write_b32 v0, v1
ds_bpermute_b32 v3, v0, v1
v_mov_b32 v5, v2 ; expect: missing-wait needs lgkmcnt(2)

=== gfx900 gfx1100: a scalar load does not count behind them
ds_read_b32 v2, v0
s_load_dword s4, s[0:1], 0x0
s_waitcnt lgkmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait needs lgkmcnt(0)

=== gfx900 gfx1100: nor does one in flight spoil their count
s_load_dword s4, s[0:1], 0x0
ds_read_b32 v2, v0
ds_read_b32 v3, v0 offset:4
s_waitcnt lgkmcnt(1)
v_mov_b32 v5, v2

=== gfx900 gfx1100: a load may not overwrite an LDS read
ds_read_b32 v2, v0
global_load_dword v2, v0, s[0:1] ; expect: missing-wait needs lgkmcnt(0)

=== gfx900 gfx1030: GDS is not ordered against LDS
ds_read_b32 v2, v0 gds
ds_read_b32 v3, v0
s_waitcnt lgkmcnt(1)
v_mov_b32 v5, v2 ; expect: missing-wait GDS access on line 1

=== gfx803 gfx900 gfx1030: and reads its sources late
ds_write_b32 v0, v1 gds
v_mov_b32 v1, 0 ; expect: missing-wait may still be reading it; needs expcnt(0)

=== gfx900 gfx1030: the clock is read like memory
s_memtime s[4:5]
s_mov_b32 s6, s5 ; expect: missing-wait needs lgkmcnt(0)

=== gfx1100 gfx1200: a message may have a result
s_sendmsg_rtn_b64 s[4:5], sendmsg(MSG_RTN_GET_REALTIME)
s_mov_b32 s6, s5 ; expect: missing-wait the message on line 1

=== gfx1200 gfx1250: a barrier signal writes SCC late
s_barrier_signal_isfirst -1
s_cselect_b32 s0, 1, 0 ; expect: missing-wait scc is read while the barrier signal on line 1 may still be in flight; needs kmcnt(0)

=== gfx1200 gfx1250: but before the barrier opens
s_barrier_signal_isfirst -1
s_barrier_wait -1
s_cselect_b32 s0, 1, 0
