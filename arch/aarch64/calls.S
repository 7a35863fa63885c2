/* The stub that watches a compiled caller. See calls.h. */
#include "asm.inc"

#define INTEGERS 512	/* offsets in struct latput_registers */
#define STACK 584
#define FRAME 592

	function latput_stub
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
	endfunction latput_stub

	function latput_arch_stub
	adr	x0, latput_stub
	ret
	endfunction latput_arch_stub

	function latput_arch_probe
	stp	x29, x30, [sp, -16]!
	mov	x29, sp
	.irp	n, 19,20,21,22,23,24,25,26,27,28	/* the caller may store these */
	str	x\n, [sp, -16]!
	mov	x\n, 0
	.endr
	mov	x16, x3
	mov	x3, 128			/* zero 2 KiB, and run the caller in the middle of it */
1:	stp	xzr, xzr, [sp, -16]!
	subs	x3, x3, 1
	b.ne	1b
	add	sp, sp, 1024
	.irp	n, 4,5,6,7,8
	mov	x\n, 0
	.endr
	.irp	n, 0,1,2,3,4,5,6,7
	movi	v\n\().2d, 0
	.endr
	blr	x16
	mov	x1, 2			/* no x87 value is ever taken */
	.irp	n, 19,20,21,22,23,24,25,26,27,28
	ldr	x\n, [x29, -16 * (\n - 18)]
	.endr
	mov	sp, x29
	ldp	x29, x30, [sp], 16
	ret
	endfunction latput_arch_probe
