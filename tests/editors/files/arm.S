	.text
scale:
	ADD R0, R1, R2 ; upper case, as in SASS
	vadd.f32 s0, s1, s2
	mov r0, r1
	bx lr
