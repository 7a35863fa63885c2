/* The stubs that watch a compiled caller. See calls.h. */
#include "asm.inc"
	.intel_syntax noprefix

#define INTEGERS 512	/* offsets in struct latput_registers */
#define STACK 584

	.macro	stub name, move, register
	function \name
	push	rbp
	mov	rbp, rsp
	sub	rsp, 592
	.irp	n, 0,1,2,3,4,5,6,7
	\move	[rsp + 64 * \n], \register\n
	.endr
	.set	place, INTEGERS
	.irp	argument, rdi, rsi, rdx, rcx, r8, r9
	mov	[rsp + place], \argument
	.set	place, place + 8
	.endr
	lea	rax, [rbp + 16]
	mov	[rsp + STACK], rax
	.ifnc	\register, xmm
	vzeroupper
	.endif
	mov	rdi, rsp
	call	latput_captured
	jmp	2f
1:	fldz
2:	dec	eax
	jns	1b
	mov	rax, [rsp + INTEGERS]
	mov	rdx, [rsp + INTEGERS + 8]
	\move	\register\()0, [rsp]
	\move	\register\()1, [rsp + 64]
	leave
	ret
	endfunction \name
	.endm

	stub	latput_stub_16, movups, xmm
	stub	latput_stub_32, vmovups, ymm
	stub	latput_stub_64, vmovups, zmm

	function latput_arch_stub
	lea	rax, [rip + latput_stub_16]
	lea	rcx, [rip + latput_stub_32]
	lea	rdx, [rip + latput_stub_64]
	cmp	edi, 32
	cmove	rax, rcx
	cmova	rax, rdx
	ret
	endfunction latput_arch_stub

	function latput_arch_probe
	push	rbp
	mov	rbp, rsp
	.irp	kept, rbx, r12, r13, r14, r15, rbx	/* the caller may push these; six keep rsp aligned */
	push	\kept
	xor	\kept, \kept
	.endr
	mov	r11, rcx
	mov	ecx, 256		/* zero 2 KiB, and run the caller in the middle of it */
1:	push	0
	loop	1b
	add	rsp, 1024
	lea	rax, [rip + latput_stub_16]
	cmp	rdi, rax
	je	2f
	vzeroall
2:	.irp	n, 0,1,2,3,4,5,6,7
	xorps	xmm\n, xmm\n
	.endr
	xor	r8d, r8d
	xor	r9d, r9d
	emms				/* puts the x87 stack's top at 0 */
	call	r11
	mov	rcx, rax
	fnstsw	ax
	shr	eax, 11
	neg	eax
	and	eax, 7
	mov	edx, eax
	mov	rax, rcx
	emms
	lea	rsp, [rbp - 40]
	.irp	kept, r15, r14, r13, r12, rbx
	pop	\kept
	.endr
	leave
	ret
	endfunction latput_arch_probe
