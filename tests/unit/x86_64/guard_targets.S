/* Functions for test_guard.c. See guard_cases.h. */
#include "asm.inc"
	.intel_syntax noprefix

	function record_entry
	setc	byte ptr [rip + seen + 896]
	.set	place, 0
	.irp	register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11
	mov	[rip + seen + place], \register
	.set	place, place + 8
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	movups	[rip + seen + 256 + 16 * \n], xmm\n
	mov	rax, [rsp + 8 + 8 * \n]
	mov	[rip + seen + 768 + 8 * \n], rax
	.endr
	ret

	function flip_stack_byte
	not	byte ptr [rsp + 8 + rdi]
	ret

	function wreck_and_fault
	mov	dword ptr [rsp - 8], 0x7f80
	ldmxcsr	[rsp - 8]
	mov	dword ptr [rsp - 8], 0xc7f
	fldcw	[rsp - 8]
	fld1
	std
	xor	eax, eax
	mov	eax, [rax]

/* MXCSR's control bits, DF, and the x87 control and tag words. */
	function floating_state
	pushfq
	pop	rdx
	fnstenv	[rsp - 32]
	fldcw	[rsp - 32]
	stmxcsr	[rsp - 4]
	mov	ax, [rsp - 32]
	shl	rax, 16
	mov	ax, [rsp - 24]
	shl	rax, 16
	mov	ax, dx
	and	ax, 0x400
	shl	rax, 16
	mov	ax, [rsp - 4]
	and	al, 0xc0
	ret

	function toggle_flush_to_zero
	stmxcsr	[rsp - 4]
	xor	dword ptr [rsp - 4], 0x8000
	ldmxcsr	[rsp - 4]
	ret

	function clobber_r15
	inc	r15
	ret

	function clobber_scratch
	.irp	register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	xor	\register, \register
	.endr
	xorps	xmm8, xmm8
	mov	[rsp - 128], rax
	ret

	function lose_stack
	ret	8

	function set_direction
	std
	ret
