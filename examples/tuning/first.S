/* A first try, sixteen bytes at a time. It forgets that n need not be a multiple of 16. */
	.intel_syntax noprefix
	.globl	count_lines
	.p2align 6
count_lines:				/* rdi: text, rsi: n */
	mov	eax, 0x0a0a0a0a
	movd	xmm1, eax
	pshufd	xmm1, xmm1, 0
	xor	eax, eax
1:	movdqu	xmm0, [rdi]
	pcmpeqb	xmm0, xmm1
	pmovmskb ecx, xmm0
	popcnt	ecx, ecx
	add	rax, rcx
	add	rdi, 16
	sub	rsi, 16
	jg	1b
	ret
	.section .note.GNU-stack, "", @progbits
