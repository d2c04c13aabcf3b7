=== gfx1010: a scalar load can overtake a scalar store
s_store_dwordx2 s[4:5], s[0:1], 0x10
s_load_dword s6, s[0:1], 0x18
s_load_dword s7, s[0:1], 0x14 ; expect: scalar-store-wait needs lgkmcnt(0)

=== gfx900: not before gfx10
s_store_dword s4, s[0:1], 0x10
s_load_dword s7, s[0:1], 0x10

=== gfx1100 gfx1200: releasing the VGPRs releases scratch
scratch_store_b32 off, v1, s0
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) ; expect: missing-wait the VGPRs are released while the scratch store on line 1
s_endpgm

=== gfx1100 gfx1200: other stores may go on
global_store_b32 v0, v1, s[0:1]
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
s_endpgm
