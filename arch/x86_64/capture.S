/* The stub that watches a compiled caller. See capture.h. */
#include "asm.inc"
	.intel_syntax noprefix

#define POISON 0x7ff5a3c96e1d4b87
#define INTEGERS 512	/* offsets in struct latput_registers */
#define STACK 584
#define VARIADIC_COUNT 592

/* Runs MACRO for the widest vectors that the probe found, which it leaves in `width`. */
	.macro	with_vectors macro
	mov	r11, qword ptr [rip + width@gottpoff]
	cmp	dword ptr fs:[r11], 32
	jb	16f
	je	32f
	\macro	vmovups, zmm
	jmp	99f
32:	\macro	vmovups, ymm
	jmp	99f
16:	\macro	movups, xmm
99:
	.endm

	.macro	store_arguments move, register
	.irp	n, 0,1,2,3,4,5,6,7
	\move	[rsp + 64 * \n], \register\n
	.endr
	.endm

	.macro	load_results move, register
	\move	\register\()0, [rsp]
	\move	\register\()1, [rsp + 64]
	.endm

	.macro	load_poison move, register
	.irp	n, 0,1,2,3,4,5,6,7
	\move	\register\n, [rsp]
	.endr
	.endm

	.macro	clear_upper move, register
	.ifnc	\register, xmm
	vzeroupper
	.endif
	.endm

	.section .tbss, "awT", @nobits
	.p2align 2
width:	.zero	4

	function latput_arch_stub
	push	rbp
	mov	rbp, rsp
	sub	rsp, 608
	mov	[rsp + VARIADIC_COUNT], rax
	with_vectors store_arguments
	with_vectors clear_upper
	.set	place, INTEGERS
	.irp	argument, rdi, rsi, rdx, rcx, r8, r9
	mov	[rsp + place], \argument
	.set	place, place + 8
	.endr
	lea	rax, [rbp + 16]
	mov	[rsp + STACK], rax
	mov	rdi, rsp
	call	latput_captured
	jmp	2f
1:	fldz
2:	dec	eax
	jns	1b
	mov	rax, [rsp + INTEGERS]
	mov	rdx, [rsp + INTEGERS + 8]
	with_vectors load_results
	leave
	ret
	endfunction latput_arch_stub

	function latput_arch_probe
	.irp	kept, rbp, rbx, r12, r13, r14, r15, rdi, rsi, rdx, rcx, rcx
	push	\kept
	.endr
	call	latput_arch_vector_bytes
	mov	r11, qword ptr [rip + width@gottpoff]
	mov	fs:[r11], eax
	movabs	rbp, POISON
	mov	ecx, 256		/* poison 2 KiB, and run the caller in the middle of it */
1:	push	rbp
	loop	1b
	add	rsp, 1024
	with_vectors load_poison
	.irp	register, rax, rbx, rcx, r8, r9, r12, r13, r14, r15
	mov	\register, rbp
	.endr
	lea	rdi, [rip + latput_arch_stub]
	mov	rdx, [rsp + 1024 + 16]
	mov	rsi, [rsp + 1024 + 24]
	emms				/* puts the x87 stack's top at 0 */
	call	qword ptr [rsp + 1024]

	mov	rdi, [rsp + 1024 + 32]
	mov	[rdi], rsp
	mov	[rdi + 16], rax
	fnstsw	ax
	shr	eax, 11
	add	eax, 2
	and	eax, 7
	mov	[rdi + 8], rax
	emms
	with_vectors clear_upper
	add	rsp, 1024 + 40
	.irp	kept, r15, r14, r13, r12, rbx, rbp
	pop	\kept
	.endr
	ret
	endfunction latput_arch_probe
