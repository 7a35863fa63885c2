/* Calls a function with known values in the registers that it must keep. See guard.c. */
#include "asm.inc"
	.intel_syntax noprefix

/* Offsets in struct guard, and in its states. */
#define TARGET 0
#define RETURN_ADDRESS 8
#define CALLER 16
#define BEFORE 128
#define AFTER 240
#define WATCH_UPPER 352
#define STACK 48
#define FLAGS 56
#define MXCSR 64
#define IN_USE 68
#define X87 72

	.macro	find_guard
	mov	r11, qword ptr [rip + latput_guard@gottpoff]
	add	r11, qword ptr fs:0
	.endm

	.macro	store_state state
	.set	place, \state
	.irp	kept, rbx, rbp, r12, r13, r14, r15, rsp
	mov	[r11 + place], \kept
	.set	place, place + 8
	.endr
	stmxcsr	[r11 + \state + MXCSR]
	fnstenv	[r11 + \state + X87]
	fldcw	[r11 + \state + X87]	/* fnstenv masked all exceptions */
	.endm

	.macro	load_kept state
	.set	place, \state
	.irp	kept, rbx, rbp, r12, r13, r14, r15
	mov	\kept, [r11 + place]
	.set	place, place + 8
	.endr
	.endm

/* Without our return address, arguments on the stack stay where the function expects them. */
	function latput_arch_guard
	find_guard
	pop	qword ptr [r11 + RETURN_ADDRESS]
	store_state CALLER
	load_kept BEFORE
	cmp	byte ptr [r11 + WATCH_UPPER], 0
	je	1f
	vzeroupper
1:	call	qword ptr [r11 + TARGET]

	find_guard
	store_state AFTER
	mov	rsp, [r11 + CALLER + STACK]
	pushfq
	pop	qword ptr [r11 + AFTER + FLAGS]
	cld
	cmp	byte ptr [r11 + WATCH_UPPER], 0
	je	2f
	mov	r8, rax
	mov	r9, rdx
	mov	ecx, 1
	xgetbv
	mov	[r11 + AFTER + IN_USE], eax
	mov	rax, r8
	mov	rdx, r9
2:	ldmxcsr	[r11 + CALLER + MXCSR]
	fldcw	[r11 + CALLER + X87]
	load_kept CALLER
	jmp	qword ptr [r11 + RETURN_ADDRESS]
	endfunction latput_arch_guard
