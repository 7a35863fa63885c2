/* Calls a function with known values in the registers that it must keep. See guard.c. */
#include "asm.inc"
#include "guard_entry.h"

/* Offsets in struct guard, and in its states. */
#define VECTORS_AFTER ENTRY_END
#define TARGET (ENTRY_END + 256)
#define RETURN_ADDRESS (ENTRY_END + 264)
#define CALLERS_DOUBLES (ENTRY_END + 272)
#define BEFORE (ENTRY_END + 336)
#define CALLER (ENTRY_END + 424)
#define AFTER (ENTRY_END + 528)
#define STACK 88
#define FPCR 96

#define KEPT_INTEGERS x19,x20,x21,x22,x23,x24,x25,x26,x27,x28,x29
#define KEPT_DOUBLES d8,d9,d10,d11,d12,d13,d14,d15
#define KEPT_VECTORS q8,q9,q10,q11,q12,q13,q14,q15,q16,q17,q18,q19,q20,q21,q22,q23

	.macro	find_guard
	adrp	x16, :gottprel:latput_guard
	ldr	x16, [x16, :gottprel_lo12:latput_guard]
	mrs	x17, tpidr_el0
	add	x16, x16, x17
	.endm

	.macro	each operation, start, bytes, registers:vararg
	.set	place, \start
	.irp	register, \registers
	\operation \register, [x16, place]
	.set	place, place + \bytes
	.endr
	.endm

	.macro	store_state state
	each	str, \state, 8, KEPT_INTEGERS
	mov	x17, sp
	str	x17, [x16, \state + STACK]
	mrs	x17, fpcr
	str	x17, [x16, \state + FPCR]
	.endm

/* The macros from here on use x19 to x25, which have been saved. */

/* Leaves the number of words of arguments in x19, the mark in x20, and the marks' address in x21. */
	.macro	find_marks
	ldr	x19, [x16, STACK_WORDS]
	ldr	x20, =MARK
	add	x21, sp, x19, lsl 3
	.endm

	.macro	make_frame
	mov	x22, sp
	sub	sp, sp, FRAME_BYTES
	find_marks
	.set	place, 0
	.rept	MARKED_WORDS / 2
	stp	x20, x20, [x21, place]
	.set	place, place + 16
	.endr
	cbz	x19, 2f
1:	sub	x19, x19, 1
	ldr	x20, [x22, x19, lsl 3]
	str	x20, [sp, x19, lsl 3]
	cbnz	x19, 1b
2:
	.endm

	.macro	check_marks
	find_marks
	mov	x19, 0
1:	ldr	x22, [x21, x19, lsl 3]
	eor	x22, x22, x20
	cbnz	x22, 2f
	add	x19, x19, 1
	cmp	x19, MARKED_WORDS
	b.lo	1b
2:	str	x19, [x16, DAMAGED_WORD]
	str	x22, [x16, DAMAGE]
	.endm

/* Keeps the low w20 bytes of VALUE, and takes the rest from x21. x22 is at .Lmasks. */
	.macro	blend value
	sub	x20, x22, x20
	ldr	x20, [x20]
	eor	\value, \value, x21
	and	\value, \value, x20
	eor	\value, \value, x21
	.endm

	.macro	add_stack_junk
	ldr	x19, [x16, STACK_WORDS]
	add	x24, x16, STACK_BYTES
	add	x25, x16, INTEGER_JUNK
	cbz	x19, 2f
1:	sub	x19, x19, 1
	and	x21, x19, 15
	ldr	x21, [x25, x21, lsl 3]
	rev	x21, x21		/* unlike that of any register */
	ldrb	w20, [x24, x19]
	ldr	x23, [sp, x19, lsl 3]
	blend	x23
	str	x23, [sp, x19, lsl 3]
	cbnz	x19, 1b
2:
	.endm

	.macro	add_vector_junk n
	ldrb	w20, [x16, VECTOR_BYTES + \n]
	sub	x20, x22, x20
	ldr	q24, [x20]
	ldr	q25, [x16, FLOAT_JUNK + 16 * \n]
	bif	v\n\().16b, v25.16b, v24.16b
	.endm

	.macro	add_register_junk
	.irp	n, 0,1,2,3,4,5,6,7,8
	ldrb	w20, [x16, INTEGER_BYTES + \n]
	ldr	x21, [x16, INTEGER_JUNK + 8 * \n]
	blend	x\n
	.endr
	.irp	n, 0,1,2,3,4,5,6,7
	add_vector_junk \n
	.endr
	each	ldr, (FLOAT_JUNK + 128), 16, q24,q25,q26,q27,q28,q29,q30,q31
	and	x21, x21, 0xf0000000
	msr	nzcv, x21
	.endm

	function latput_arch_guard
	find_guard
	str	x30, [x16, RETURN_ADDRESS]
	store_state CALLER
	each	str, CALLERS_DOUBLES, 8, KEPT_DOUBLES
	make_frame
	each	ldr, FLOAT_JUNK, 16, KEPT_VECTORS
	ldr	x30, [x16, TARGET]
	ldr	x17, [x16, JUNK_SEED]
	cbz	x17, 3f
	adr	x22, .Lmasks
	add_stack_junk
	add_register_junk
3:	each	ldr, BEFORE, 8, KEPT_INTEGERS
	cbz	x17, 4f
	each	ldr, (INTEGER_JUNK + 48), 8, x18,x17,x9,x10,x11,x12,x13,x14,x15,x16
4:	blr	x30

	find_guard
	store_state AFTER
	each	str, VECTORS_AFTER, 16, KEPT_VECTORS
	ldr	x17, [x16, CALLER + STACK]
	sub	sp, x17, FRAME_BYTES
	check_marks
	mov	sp, x17
	ldr	x17, [x16, CALLER + FPCR]
	msr	fpcr, x17
	each	ldr, CALLER, 8, KEPT_INTEGERS
	each	ldr, CALLERS_DOUBLES, 8, KEPT_DOUBLES
	ldr	x30, [x16, RETURN_ADDRESS]
	ret
	endfunction latput_arch_guard

/* A load from N bytes before the label has ones in its low N bytes. */
	.quad	-1, -1
.Lmasks:
	.quad	0, 0
