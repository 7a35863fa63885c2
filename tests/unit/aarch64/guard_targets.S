/* Functions for test_guard.c. See guard_cases.h. */
#include "asm.inc"

	function record_entry
	str	x19, [sp, -16]!
	adrp	x19, seen
	add	x19, x19, :lo12:seen
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18
	str	x\n, [x19, 8 * \n]
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	str	q\n, [x19, 256 + 16 * \n]
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	ldr	x0, [sp, 16 + 8 * \n]
	str	x0, [x19, 768 + 8 * \n]
	.endr
	cset	x0, cs
	str	x0, [x19, 896]
	ldr	x19, [sp], 16
	ret

	function flip_stack_byte
	ldrb	w1, [sp, x0]
	mvn	w1, w1
	strb	w1, [sp, x0]
	ret

	function wreck_and_fault
	mov	x0, 3 << 22
	msr	fpcr, x0
	mov	x0, 0
	ldr	x0, [x0]

	function floating_state
	mrs	x0, fpcr
	ret

	function toggle_flush_to_zero
	mrs	x0, fpcr
	eor	x0, x0, 1 << 24
	msr	fpcr, x0
	ret

	.macro	one name, instruction:vararg
	function \name
	\instruction
	ret
	.endm

	one	clobber_x28, add x28, x28, 1
	one	clobber_d15, mov v15.d[0], xzr
	one	clobber_upper_v8, fmov d8, d8
	one	clobber_upper_v17, mov v17.b[15], wzr
	one	clobber_v23, mov v23.16b, v22.16b
	one	lose_stack, sub sp, sp, 16

	function clobber_scratch
	.irp	n, 0,1,2,3,4,5,6,7,24,25,26,27,28,29,30,31
	movi	v\n\().2d, 0
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18
	mov	x\n, 0
	.endr
	ret
