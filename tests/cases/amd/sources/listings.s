=== gfx1100: llvm-objdump, with a branch by address
k.hsaco:	file format elf64-amdgpu

Disassembly of section .text:

0000000000001000 <first>:
	ds_load_b32 v1, v0         // 000000001000: D8D80000 01000000
	s_cbranch_scc0 1           // 000000001008: BFA10001 <first+0x10>
	s_waitcnt lgkmcnt(0)       // 00000000100C: BF89FC07
	v_mov_b32_e32 v2, v1       // 000000001010: 7E040301 expect: missing-wait
	.long 0xffffffff           // 000000001014: FFFFFFFF expect: unanalysed
	s_endpgm                   // 000000001018: BFB00000
		...
=== gfx1030: zeroes after a kernel's end are padding, but not where they can run
0000000000001000 <first>:
	.long 0x00000000           // 000000001000: 00000000 expect: unanalysed
	s_endpgm                   // 000000001004: BF810000
	.long 0x00000000           // 000000001008: 00000000
	.long 0x00000000           // 00000000100C: 00000000
	.long 0xffffffff           // 000000001010: FFFFFFFF expect: unanalysed
=== gfx900: a dump of RADV's, whose IR is not code, and whose shaders each have their own labels
shader: MESA_SHADER_COMPUTE
impl main {
    con 32    %1 = load_const (0x00000001)
}
BB0
	s_endpgm
	v1: %2:v[0] = v_mov_b32 0
Compute Shader
disasm:
BB0:
	s_cbranch_scc0 BB1         ; bf840002
	ds_read_b32 v1, v0         ; d86c0000 01000000
BB1:
	v_mov_b32_e32 v2, v1       ; 7e040301 expect: missing-wait
	s_endpgm                   ; bf810000

Pixel Shader
disasm:
BB0:
	ds_read_b32 v3, v0         ; d86c0000 03000000
	s_nop 0                    ; bf800000
	(then repeated 2 times)
BB1:
(invalid instruction)          ; 7f36a11c expect: unanalysed
	s_endpgm                   ; bf810000
=== gfx1030: deleting a repeated nop would repeat the instruction before it
BB0:
	v_mul_f32_e32 v17, v17, v18 ; 10222511
	s_nop 0                     ; bf800000
	(then repeated 2 times)
	s_endpgm                    ; bf810000
--- tightened
--- resynced
=== gfx942: two compiler outputs pasted together
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
main:
.LBB0_1:
  v_mov_b32 v2, v1
  s_endpgm
.amdgpu_metadata
amdhsa.kernels:
  - .name: main
.end_amdgpu_metadata
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
main:
.LBB0_1:
  v_mov_b32 v4, v3 ; expect: missing-wait
  ds_read_b32 v3, v0
  s_cbranch_scc0 .LBB0_1
  s_endpgm
=== gfx942: llvm-objdump heads an address with only one of its labels
0000000000000000 <main>:
	ds_read_b32 v1, v0         // 000000000000: D86C0000 01000000
	s_cbranch_scc1 exit        // 000000000008: BF850001
	s_waitcnt lgkmcnt(0)       // 00000000000C: BF8CC07F
0000000000000010 <skip>:
	v_mov_b32_e32 v2, v1       // 000000000010: 7E040301 expect: missing-wait
	s_endpgm                   // 000000000014: BF810000
