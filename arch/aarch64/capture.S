/* The stub that watches a compiled caller. See capture.h. */
#include "asm.inc"

#define POISON 0x7ff5a3c96e1d4b87
#define INTEGERS 512	/* offsets in struct latput_registers */
#define STACK 584
#define VARIADIC_COUNT 592
#define FRAME 608

	function latput_arch_stub
	stp	x29, x30, [sp, -16]!
	mov	x29, sp
	sub	sp, sp, FRAME
	.irp	n, 0,1,2,3,4,5,6,7
	str	q\n, [sp, 64 * \n]
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8
	str	x\n, [sp, INTEGERS + 8 * \n]
	.endr
	add	x0, x29, 16
	str	x0, [sp, STACK]
	str	xzr, [sp, VARIADIC_COUNT]
	mov	x0, sp
	bl	latput_captured
	ldr	x0, [sp, INTEGERS]
	ldr	x1, [sp, INTEGERS + 8]
	.irp	n, 0,1,2,3
	ldr	q\n, [sp, 64 * \n]
	.endr
	mov	sp, x29
	ldp	x29, x30, [sp], 16
	ret
	endfunction latput_arch_stub

	function latput_arch_probe
	.irp	n, 0,19,20,21,22,23,24,25,26,27,28,29,30
	str	x\n, [sp, -16]!
	.endr
	mov	x16, x3
	ldr	x3, =POISON
	mov	x4, 128			/* poison 2 KiB, and run the caller in the middle of it */
1:	stp	x3, x3, [sp, -16]!
	subs	x4, x4, 1
	b.ne	1b
	add	sp, sp, 1024
	.irp	n, 4,5,6,7,8,19,20,21,22,23,24,25,26,27,28,29
	mov	x\n, x3
	.endr
	.irp	n, 0,1,2,3,4,5,6,7
	dup	v\n\().2d, x3
	.endr
	adr	x0, latput_arch_stub
	blr	x16

	mov	x2, sp
	add	sp, sp, 1024
	.irp	n, 30,29,28,27,26,25,24,23,22,21,20,19,1
	ldr	x\n, [sp], 16
	.endr
	stp	x2, xzr, [x1]
	str	x0, [x1, 16]
	ret
	endfunction latput_arch_probe
