/* Calls a function with known values in the registers that it must keep. See guard.c. */
#include "asm.inc"

/* Offsets in struct guard, and in its states. */
#define TARGET 0
#define RETURN_ADDRESS 8
#define CALLER 16
#define BEFORE 184
#define AFTER 352
#define STACK 152
#define FPCR 160

	.macro	find_guard
	adrp	x16, :gottprel:latput_guard
	ldr	x16, [x16, :gottprel_lo12:latput_guard]
	mrs	x17, tpidr_el0
	add	x16, x16, x17
	.endm

	.macro	each_kept operation, state
	.set	place, \state
	.irp	kept, x19,x20,x21,x22,x23,x24,x25,x26,x27,x28,x29, d8,d9,d10,d11,d12,d13,d14,d15
	\operation \kept, [x16, place]
	.set	place, place + 8
	.endr
	.endm

	.macro	store_state state
	each_kept str, \state
	mov	x17, sp
	str	x17, [x16, \state + STACK]
	mrs	x17, fpcr
	str	x17, [x16, \state + FPCR]
	.endm

	function latput_arch_guard
	find_guard
	str	x30, [x16, RETURN_ADDRESS]
	store_state CALLER
	each_kept ldr, BEFORE
	ldr	x17, [x16, TARGET]
	blr	x17

	find_guard
	store_state AFTER
	ldr	x17, [x16, CALLER + STACK]
	mov	sp, x17
	ldr	x17, [x16, CALLER + FPCR]
	msr	fpcr, x17
	each_kept ldr, CALLER
	ldr	x30, [x16, RETURN_ADDRESS]
	ret
	endfunction latput_arch_guard
