; gpuasm: target=a660
@localsize 32, 1, 1
@buf 32
@invocationid(r0.x)
main:
	cov.u32f32 r1.x, r0.x
	(rpt5)nop
	sqrt r1.y, r1.x
	add.f r1.z, r1.x, r1.x
	(rpt2)nop
	mul.f r2.x, r1.y, r1.z
	(rpt5)nop
	stib.b.untyped.1d.u32.1.imm r2.x, r0.x, 0
	end
