	.text
	.globl	s_endpgm_count
s_endpgm_count:
	movl	%edi, %eax
	addl	$1, %eax
	ret
