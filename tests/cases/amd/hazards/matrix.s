; MFMA, SMFMAC and DOT. Each bad case is one state short.

=== gfx908 gfx90a gfx942 gfx950: valu-vgpr-mfma, bad
v_mov_b32 v40, 0
s_nop 0
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3] ; expect: wait-states needs 2 (valu-vgpr-mfma)

=== gfx908 gfx90a gfx942 gfx950: valu-vgpr-mfma, good
v_mov_b32 v40, 0
s_nop 1
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx908: valu-vgpr-mfma, bad with an accumulator write
v_mov_b32 v0, 0
s_nop 0
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 2 (valu-vgpr-mfma)

=== gfx908: valu-vgpr-mfma, good with an accumulator write
v_mov_b32 v0, 0
s_nop 1
v_accvgpr_write_b32 a0, v0

=== gfx908 gfx90a gfx942 gfx950: valu-exec-mfma, bad
v_cmpx_eq_u32 vcc, v0, v1
s_nop 2
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3] ; expect: wait-states needs 4 (valu-exec-mfma)

=== gfx908 gfx90a gfx942 gfx950: valu-exec-mfma, good
v_cmpx_eq_u32 vcc, v0, v1
s_nop 3
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx908 gfx90a gfx942 gfx950: EXEC is set again by a scalar instruction
v_cmpx_eq_u32 vcc, v0, v1
s_mov_b64 exec, -1
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx908: mfma-result-read, bad after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 2
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 4 (mfma-result-read)

=== gfx908: mfma-result-read, good after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_accvgpr_read_b32 v0, a0

=== gfx90a gfx942 gfx950: mfma-result-read, bad after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 5 (mfma-result-read)

=== gfx90a gfx942 gfx950: mfma-result-read, good after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 4
v_accvgpr_read_b32 v0, a0

=== gfx908: mfma-result-read, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 8
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 10 (mfma-result-read)

=== gfx908: mfma-result-read, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 9
v_accvgpr_read_b32 v0, a0

=== gfx90a: mfma-result-read, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 9
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 11 (mfma-result-read)

=== gfx90a: mfma-result-read, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 10
v_accvgpr_read_b32 v0, a0

=== gfx942: mfma-result-read, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 7 (mfma-result-read)

=== gfx942: mfma-result-read, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 8 (mfma-result-read)

=== gfx950: mfma-result-read, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 7
v_accvgpr_read_b32 v0, a0

=== gfx908: mfma-result-read, bad after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 15
s_nop 0
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 18 (mfma-result-read)

=== gfx908: mfma-result-read, good after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 15
s_nop 1
v_accvgpr_read_b32 v0, a0

=== gfx90a: mfma-result-read, bad after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 15
s_nop 1
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 19 (mfma-result-read)

=== gfx90a: mfma-result-read, good after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 15
s_nop 2
v_accvgpr_read_b32 v0, a0

=== gfx942: mfma-result-read, bad after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 9
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 11 (mfma-result-read)

=== gfx942: mfma-result-read, good after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 10
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 10
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 12 (mfma-result-read)

=== gfx950: mfma-result-read, good after 32x32
v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
s_nop 11
v_accvgpr_read_b32 v0, a0

=== gfx908: mfma-result-read, bad after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 0
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 18 (mfma-result-read)

=== gfx908: mfma-result-read, good after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 1
v_accvgpr_read_b32 v0, a0

=== gfx90a gfx942: mfma-result-read, bad after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 1
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 19 (mfma-result-read)

=== gfx90a gfx942: mfma-result-read, good after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 2
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 2
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 20 (mfma-result-read)

=== gfx950: mfma-result-read, good after two blocks of 32x32
v_mfma_f32_32x32x4f16 a[0:31], v[40:41], v[42:43], a[0:31]
s_nop 15
s_nop 3
v_accvgpr_read_b32 v0, a0

=== gfx908 gfx942 gfx950: mfma-result-read, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 8
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 10 (mfma-result-read)

=== gfx908 gfx942 gfx950: mfma-result-read, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_accvgpr_read_b32 v0, a0

=== gfx90a: mfma-result-read, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 11 (mfma-result-read)

=== gfx90a: mfma-result-read, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 10
v_accvgpr_read_b32 v0, a0

=== gfx90a gfx942 gfx950: mfma-result-read, bad after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 4
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 6 (mfma-result-read)

=== gfx90a gfx942 gfx950: mfma-result-read, good after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 5
v_accvgpr_read_b32 v0, a0

=== gfx90a gfx942: mfma-result-read, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 9
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 11 (mfma-result-read)

=== gfx90a gfx942: mfma-result-read, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 10
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 1
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 19 (mfma-result-read)

=== gfx950: mfma-result-read, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 2
v_accvgpr_read_b32 v0, a0

=== gfx942: mfma-result-read, bad after SMFMAC
v_smfmac_f32_16x16x32_f16 a[0:3], v[40:41], v[44:47], v48
s_nop 5
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 7 (mfma-result-read)

=== gfx942: mfma-result-read, good after SMFMAC
v_smfmac_f32_16x16x32_f16 a[0:3], v[40:41], v[44:47], v48
s_nop 6
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after SMFMAC
v_smfmac_f32_16x16x32_f16 a[0:3], v[40:41], v[44:47], v48
s_nop 6
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 8 (mfma-result-read)

=== gfx950: mfma-result-read, good after SMFMAC
v_smfmac_f32_16x16x32_f16 a[0:3], v[40:41], v[44:47], v48
s_nop 7
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after fp8
v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[40:47], v[48:55], a[0:3]
s_nop 10
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 12 (mfma-result-read)

=== gfx950: mfma-result-read, good after fp8
v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[40:47], v[48:55], a[0:3]
s_nop 11
v_accvgpr_read_b32 v0, a0

=== gfx950: mfma-result-read, bad after fp4
v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[40:43], v[48:51], a[0:3] cbsz:4 blgp:4
s_nop 6
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 8 (mfma-result-read)

=== gfx950: mfma-result-read, good after fp4
v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[40:43], v[48:51], a[0:3] cbsz:4 blgp:4
s_nop 7
v_accvgpr_read_b32 v0, a0

=== gfx90a: mfma-result-memory, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 9
ds_write_b32 v0, a0 ; expect: wait-states needs 11 (mfma-result-memory)

=== gfx90a: mfma-result-memory, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 10
ds_write_b32 v0, a0

=== gfx942: mfma-result-memory, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
ds_write_b32 v0, a0 ; expect: wait-states needs 7 (mfma-result-memory)

=== gfx942: mfma-result-memory, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
ds_write_b32 v0, a0

=== gfx950: mfma-result-memory, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
ds_write_b32 v0, a0 ; expect: wait-states needs 8 (mfma-result-memory)

=== gfx950: mfma-result-memory, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 7
ds_write_b32 v0, a0

=== gfx90a gfx942 gfx950: mfma-result-memory, bad after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 7
ds_write_b32 v0, a0 ; expect: wait-states needs 9 (mfma-result-memory)

=== gfx90a gfx942 gfx950: mfma-result-memory, good after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 8
ds_write_b32 v0, a0

=== gfx90a gfx942 gfx950: mfma-result-memory, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 0
ds_write_b32 v0, a0 ; expect: wait-states needs 18 (mfma-result-memory)

=== gfx90a gfx942 gfx950: mfma-result-memory, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 1
ds_write_b32 v0, a0

=== gfx908: mfma-result-overwrite, bad after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 1 (mfma-result-overwrite)

=== gfx908: mfma-result-overwrite, good after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 0
v_accvgpr_write_b32 a0, v0

=== gfx90a gfx942 gfx950: mfma-result-overwrite, bad after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 5 (mfma-result-overwrite)

=== gfx90a gfx942 gfx950: mfma-result-overwrite, good after 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 4
v_accvgpr_write_b32 a0, v0

=== gfx908 gfx942: mfma-result-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 7 (mfma-result-overwrite)

=== gfx908 gfx942: mfma-result-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_accvgpr_write_b32 a0, v0

=== gfx90a: mfma-result-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 9
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 11 (mfma-result-overwrite)

=== gfx90a: mfma-result-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 10
v_accvgpr_write_b32 a0, v0

=== gfx950: mfma-result-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 8 (mfma-result-overwrite)

=== gfx950: mfma-result-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 7
v_accvgpr_write_b32 a0, v0

=== gfx908: mfma-result-overwrite, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 5
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 7 (mfma-result-overwrite)

=== gfx908: mfma-result-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 6
v_accvgpr_write_b32 a0, v0

=== gfx90a: mfma-result-overwrite, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 11 (mfma-result-overwrite)

=== gfx90a: mfma-result-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 10
v_accvgpr_write_b32 a0, v0

=== gfx942 gfx950: mfma-result-overwrite, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 8
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 10 (mfma-result-overwrite)

=== gfx942 gfx950: mfma-result-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_accvgpr_write_b32 a0, v0

=== gfx90a gfx942 gfx950: mfma-result-overwrite, bad after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 4
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 6 (mfma-result-overwrite)

=== gfx90a gfx942 gfx950: mfma-result-overwrite, good after f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 5
v_accvgpr_write_b32 a0, v0

=== gfx90a gfx942 gfx950: mfma-result-overwrite, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 9
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 11 (mfma-result-overwrite)

=== gfx90a gfx942 gfx950: mfma-result-overwrite, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 10
v_accvgpr_write_b32 a0, v0

=== gfx908: mfma-result-as-ab, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 2
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 4 (mfma-result-as-ab)

=== gfx908: mfma-result-as-ab, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx90a: mfma-result-as-ab, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 9
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 11 (mfma-result-as-ab)

=== gfx90a: mfma-result-as-ab, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 10
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx942: mfma-result-as-ab, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 7 (mfma-result-as-ab)

=== gfx942: mfma-result-as-ab, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx950: mfma-result-as-ab, bad after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 8 (mfma-result-as-ab)

=== gfx950: mfma-result-as-ab, good after 16x16
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 7
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx908: mfma-result-as-ab, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 2
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 4 (mfma-result-as-ab)

=== gfx908: mfma-result-as-ab, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 3
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx90a: mfma-result-as-ab, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 11 (mfma-result-as-ab)

=== gfx90a: mfma-result-as-ab, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 10
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx942 gfx950: mfma-result-as-ab, bad after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 8
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 10 (mfma-result-as-ab)

=== gfx942 gfx950: mfma-result-as-ab, good after f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx90a gfx942: mfma-result-as-ab, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 9
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 11 (mfma-result-as-ab)

=== gfx90a gfx942: mfma-result-as-ab, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 10
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx950: mfma-result-as-ab, bad after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 1
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35] ; expect: wait-states needs 19 (mfma-result-as-ab)

=== gfx950: mfma-result-as-ab, good after f64 16x16
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 2
v_mfma_f32_16x16x16f16 a[32:35], a[0:1], v[42:43], a[32:35]

=== gfx908 gfx90a gfx942 gfx950: mfma-result-as-c, good after the same C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx908 gfx90a: mfma-result-as-c, good after the same C of 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx942 gfx950: mfma-result-as-c, bad after the same C of 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 0
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3] ; expect: wait-states needs 2 (mfma-result-as-c)

=== gfx942 gfx950: mfma-result-as-c, good after the same C of 4x4
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx90a gfx942 gfx950: mfma-result-as-c, bad after the same C of f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 2
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1] ; expect: wait-states needs 4 (mfma-result-as-c)

=== gfx90a gfx942 gfx950: mfma-result-as-c, good after the same C of f64 4x4
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 3
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]

=== gfx908: mfma-result-as-c, bad after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 0
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 2 (mfma-result-as-c)

=== gfx908: mfma-result-as-c, good after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx90a: mfma-result-as-c, bad after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 6
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 8 (mfma-result-as-c)

=== gfx90a: mfma-result-as-c, good after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 7
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx942: mfma-result-as-c, bad after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 5 (mfma-result-as-c)

=== gfx942: mfma-result-as-c, good after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 4
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx950: mfma-result-as-c, bad after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 4
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 6 (mfma-result-as-c)

=== gfx950: mfma-result-as-c, good after an overlapping C
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 5
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx90a gfx942 gfx950: mfma-result-as-c, bad after 4x4, into f64
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
v_mfma_f64_16x16x4f64 a[32:39], v[40:41], v[42:43], a[0:7] ; expect: wait-states needs 3 (mfma-result-as-c)

=== gfx90a gfx942 gfx950: mfma-result-as-c, good after 4x4, into f64
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 2
v_mfma_f64_16x16x4f64 a[32:39], v[40:41], v[42:43], a[0:7]

=== gfx908 gfx90a: mfma-result-as-c, bad after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 0
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 2 (mfma-result-as-c)

=== gfx908 gfx90a: mfma-result-as-c, good after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx942: mfma-result-as-c, bad after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 1
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 3 (mfma-result-as-c)

=== gfx942: mfma-result-as-c, good after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 2
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx950: mfma-result-as-c, bad after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 2
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5] ; expect: wait-states needs 4 (mfma-result-as-c)

=== gfx950: mfma-result-as-c, good after 4x4, into XDL
v_mfma_f32_4x4x4f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_nop 3
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx908: mfma-result-as-c, bad after f32, into f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 0
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[2:5] ; expect: wait-states needs 2 (mfma-result-as-c)

=== gfx908: mfma-result-as-c, good after f32, into f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 1
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[2:5]

=== gfx90a gfx942 gfx950: mfma-result-as-c, bad after f32, into f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 6
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[2:5] ; expect: wait-states needs 8 (mfma-result-as-c)

=== gfx90a gfx942 gfx950: mfma-result-as-c, good after f32, into f32
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 7
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[2:5]

=== gfx90a gfx942 gfx950: mfma-result-as-c, bad after f64 4x4, into f64
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 2
v_mfma_f64_16x16x4f64 a[32:39], v[40:41], v[42:43], a[0:7] ; expect: wait-states needs 4 (mfma-result-as-c)

=== gfx90a gfx942 gfx950: mfma-result-as-c, good after f64 4x4, into f64
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 3
v_mfma_f64_16x16x4f64 a[32:39], v[40:41], v[42:43], a[0:7]

=== gfx90a gfx942: mfma-result-as-c, bad after f64 16x16, into f64
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 7
v_mfma_f64_4x4x4f64 a[32:33], v[40:41], v[42:43], a[0:1] ; expect: wait-states needs 9 (mfma-result-as-c)

=== gfx90a gfx942: mfma-result-as-c, good after f64 16x16, into f64
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 8
v_mfma_f64_4x4x4f64 a[32:33], v[40:41], v[42:43], a[0:1]

=== gfx950: mfma-result-as-c, bad after f64 16x16, into f64
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
v_mfma_f64_4x4x4f64 a[32:33], v[40:41], v[42:43], a[0:1] ; expect: wait-states needs 17 (mfma-result-as-c)

=== gfx950: mfma-result-as-c, good after f64 16x16, into f64
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
s_nop 15
s_nop 0
v_mfma_f64_4x4x4f64 a[32:33], v[40:41], v[42:43], a[0:1]

=== gfx90a gfx942 gfx950: mfma-result-as-c, good after f64, into XDL
v_mfma_f64_16x16x4f64 a[0:7], v[40:41], v[42:43], a[0:7]
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx942 gfx950: sgemm-result-as-xdl-c, bad but not reported
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]

=== gfx942 gfx950: sgemm-result-as-xdl-c, good with padding that is kept
v_mfma_f32_16x16x4f32 a[0:3], v40, v41, a[0:3]
s_nop 9 ; expect: needless-padding 2 cycles
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[2:5]
s_endpgm

=== gfx908: mfma-c-overwrite, good after 4x4
v_mfma_f32_4x4x4f16 a[32:35], v[40:41], v[42:43], a[0:3]
v_accvgpr_write_b32 a0, v0

=== gfx90a gfx942 gfx950: mfma-c-overwrite, bad after 4x4
v_mfma_f32_4x4x4f16 a[32:35], v[40:41], v[42:43], a[0:3]
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 1 (mfma-c-overwrite)

=== gfx90a gfx942 gfx950: mfma-c-overwrite, good after 4x4
v_mfma_f32_4x4x4f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 0
v_accvgpr_write_b32 a0, v0

=== gfx908: mfma-c-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 3
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 5 (mfma-c-overwrite)

=== gfx908: mfma-c-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 4
v_accvgpr_write_b32 a0, v0

=== gfx90a: mfma-c-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 5
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 7 (mfma-c-overwrite)

=== gfx90a: mfma-c-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 6
v_accvgpr_write_b32 a0, v0

=== gfx942 gfx950: mfma-c-overwrite, bad after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 1
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 3 (mfma-c-overwrite)

=== gfx942 gfx950: mfma-c-overwrite, good after 16x16
v_mfma_f32_16x16x16f16 a[32:35], v[40:41], v[42:43], a[0:3]
s_nop 2
v_accvgpr_write_b32 a0, v0

=== gfx908: mfma-c-overwrite, bad after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 11
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 13 (mfma-c-overwrite)

=== gfx908: mfma-c-overwrite, good after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 12
v_accvgpr_write_b32 a0, v0

=== gfx90a: mfma-c-overwrite, bad after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 13
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 15 (mfma-c-overwrite)

=== gfx90a: mfma-c-overwrite, good after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 14
v_accvgpr_write_b32 a0, v0

=== gfx942 gfx950: mfma-c-overwrite, bad after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 5
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 7 (mfma-c-overwrite)

=== gfx942 gfx950: mfma-c-overwrite, good after 32x32
v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[0:15]
s_nop 6
v_accvgpr_write_b32 a0, v0

=== gfx908: mfma-c-overwrite, bad after f32
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[0:3]
s_nop 3
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 5 (mfma-c-overwrite)

=== gfx908: mfma-c-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[0:3]
s_nop 4
v_accvgpr_write_b32 a0, v0

=== gfx90a: mfma-c-overwrite, bad after f32
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[0:3]
s_nop 5
v_accvgpr_write_b32 a0, v0 ; expect: wait-states needs 7 (mfma-c-overwrite)

=== gfx90a: mfma-c-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[0:3]
s_nop 6
v_accvgpr_write_b32 a0, v0

=== gfx942 gfx950: mfma-c-overwrite, good after f32
v_mfma_f32_16x16x4f32 a[32:35], v40, v41, a[0:3]
v_accvgpr_write_b32 a0, v0

=== gfx908: accvgpr-write-as-c, bad
v_accvgpr_write_b32 a0, v0
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3] ; expect: wait-states needs 1 (accvgpr-write-as-c)

=== gfx908: accvgpr-write-as-c, good
v_accvgpr_write_b32 a0, v0
s_nop 0
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx908: accvgpr-write-read, bad
v_accvgpr_write_b32 a0, v0
s_nop 1
v_accvgpr_read_b32 v0, a0 ; expect: wait-states needs 3 (accvgpr-write-read)

=== gfx908: accvgpr-write-read, good
v_accvgpr_write_b32 a0, v0
s_nop 2
v_accvgpr_read_b32 v0, a0

=== gfx908: accvgpr-write-overwrite, bad but not reported
v_accvgpr_write_b32 a0, v0
v_accvgpr_write_b32 a0, v0

=== gfx908: accvgpr-write-overwrite, good with padding that is kept
v_accvgpr_write_b32 a0, v0
s_nop 4 ; expect: needless-padding 2 cycles
v_accvgpr_write_b32 a0, v0
s_endpgm

=== gfx908: accvgpr-read-memory, bad
v_accvgpr_read_b32 v0, a0
s_nop 0
ds_write_b32 v1, v0 ; expect: wait-states needs 2 (accvgpr-read-memory)

=== gfx908: accvgpr-read-memory, good
v_accvgpr_read_b32 v0, a0
s_nop 1
ds_write_b32 v1, v0

=== gfx908: valu-accvgpr-memory, bad
v_mov_b32 v0, 0
v_accvgpr_read_b32 v9, a0
ds_write_b32 v1, v0 ; expect: wait-states needs 2 (valu-accvgpr-memory)

=== gfx908: valu-accvgpr-memory, good
v_mov_b32 v0, 0
v_accvgpr_read_b32 v9, a0
s_nop 0
ds_write_b32 v1, v0
v_mov_b32 v2, 0
ds_write_b32 v1, v2

=== gfx90a: valu-dgemm-memory, bad
v_mov_b32 v0, 0
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
ds_write_b32 v1, v0 ; expect: wait-states needs 2 (valu-dgemm-memory)

=== gfx90a: valu-dgemm-memory, good
v_mov_b32 v0, 0
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 0
ds_write_b32 v1, v0
v_mov_b32 v2, 0
ds_write_b32 v1, v2

=== gfx90a gfx942 gfx950: dgemm-fma-f64, bad
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 0
v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7] ; expect: wait-states needs 2 (dgemm-fma-f64)

=== gfx90a gfx942 gfx950: dgemm-fma-f64, good
v_mfma_f64_4x4x4f64 a[0:1], v[40:41], v[42:43], a[0:1]
s_nop 1
v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]

=== gfx90a gfx942 gfx950: dot-result-read, bad
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 1
v_add_u32 v3, v0, v4 ; expect: wait-states needs 3 (dot-result-read)

=== gfx90a gfx942 gfx950: dot-result-read, good
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 2
v_add_u32 v3, v0, v4

=== gfx90a gfx942 gfx950: dot-result-read, bad as an input of the same opcode
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 1
v_dot4_i32_i8 v3, v0, v2, v3 ; expect: wait-states needs 3 (dot-result-read)

=== gfx90a gfx942 gfx950: dot-result-read, good as an input of the same opcode
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 2
v_dot4_i32_i8 v3, v0, v2, v3

=== gfx90a gfx942 gfx950: a chain of one DOT opcode
v_dot4_i32_i8 v0, v1, v2, v0
v_dot4_i32_i8 v0, v1, v2, v0

=== gfx90a gfx942 gfx950: dot-result-mfma, bad but not reported
v_dot4_i32_i8 v40, v1, v2, v0
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

=== gfx90a gfx942 gfx950: dot-result-mfma, good with padding that is kept
v_dot4_i32_i8 v40, v1, v2, v0
s_nop 4 ; expect: needless-padding 2 cycles
v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
s_endpgm

=== gfx90a gfx942 gfx950: dot-result-overwrite, bad
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 1
v_mov_b32 v0, 0 ; expect: wait-states needs 3 (dot-result-overwrite)

=== gfx90a gfx942 gfx950: dot-result-overwrite, good
v_dot4_i32_i8 v0, v1, v2, v0
s_nop 2
v_mov_b32 v0, 0
