/* Sixteen bytes at a time, and the rest one by one. */
	.intel_syntax noprefix
	.globl	count_lines
	.p2align 6
count_lines:				/* rdi: text, rsi: n */
	mov	eax, 0x0a0a0a0a
	movd	xmm1, eax
	pshufd	xmm1, xmm1, 0
	xor	eax, eax
	jmp	2f
1:	movdqu	xmm0, [rdi]
	pcmpeqb	xmm0, xmm1
	pmovmskb ecx, xmm0
	popcnt	ecx, ecx
	add	rax, rcx
	add	rdi, 16
2:	sub	rsi, 16
	jae	1b
	add	rsi, 16
	jz	4f
3:	xor	ecx, ecx
	cmp	byte ptr [rdi + rsi - 1], 10
	sete	cl
	add	rax, rcx
	dec	rsi
	jnz	3b
4:	ret
	.section .note.GNU-stack, "", @progbits
