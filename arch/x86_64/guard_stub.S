/* Calls a function with known values in the registers that it must keep. See guard.c. */
#include "asm.inc"
#include "guard_entry.h"
	.intel_syntax noprefix

/* Offsets in struct guard, and in its states. */
#define TARGET ENTRY_END
#define RETURN_ADDRESS (ENTRY_END + 8)
#define BEFORE (ENTRY_END + 16)
#define CALLER (ENTRY_END + 64)
#define AFTER (ENTRY_END + 176)
#define WATCH_UPPER (ENTRY_END + 288)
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
	.endm

	.macro	load_kept state
	.set	place, \state
	.irp	kept, rbx, rbp, r12, r13, r14, r15
	mov	\kept, [r11 + place]
	.set	place, place + 8
	.endr
	.endm

/* The macros from here on use rbx, rbp and r12 to r14, which have been saved. */

/* Leaves the number of words of arguments in rbx, the mark in rbp, and the marks' address in r12. */
	.macro	find_marks
	mov	rbx, [r11 + STACK_WORDS]
	movabs	rbp, MARK
	lea	r12, [rsp + 8 * rbx]
	.endm

	.macro	make_frame
	sub	rsp, FRAME_BYTES
	find_marks
	.set	place, 0
	.rept	MARKED_WORDS
	mov	[r12 + place], rbp
	.set	place, place + 8
	.endr
	jmp	2f
1:	mov	rbp, [rsp + 8 * rbx + FRAME_BYTES]
	mov	[rsp + 8 * rbx], rbp
2:	dec	rbx
	jns	1b
	.endm

	.macro	check_marks
	find_marks
	xor	ebx, ebx
1:	mov	r13, [r12 + 8 * rbx]
	xor	r13, rbp
	jnz	2f
	inc	ebx
	cmp	ebx, MARKED_WORDS
	jb	1b
2:	mov	[r11 + DAMAGED_WORD], rbx
	mov	[r11 + DAMAGE], r13
	.endm

/* Keeps the low rbp bytes of VALUE, and takes the rest from r13. r12 is at .Lmasks. */
	.macro	blend value
	neg	rbp
	xor	\value, r13
	and	\value, [r12 + rbp]
	xor	\value, r13
	.endm

	.macro	add_stack_junk
	mov	rbx, [r11 + STACK_WORDS]
	jmp	2f
1:	mov	ebp, ebx
	and	ebp, 15
	mov	r13, [r11 + 8 * rbp + INTEGER_JUNK]
	bswap	r13			/* unlike that of any register */
	movzx	ebp, byte ptr [r11 + rbx + STACK_BYTES]
	mov	r14, [rsp + 8 * rbx]
	blend	r14
	mov	[rsp + 8 * rbx], r14
2:	dec	rbx
	jns	1b
	.endm

	.macro	add_integer_junk register, number
	movzx	ebp, byte ptr [r11 + INTEGER_BYTES + \number]
	mov	r13, [r11 + INTEGER_JUNK + 8 * \number]
	blend	\register
	.endm

/* SSE's own encodings leave the upper halves as they are: clean, or a wide argument's. */
	.macro	add_vector_junk
	.irp	n, 0,1,2,3,4,5,6,7
	movzx	ebp, byte ptr [r11 + VECTOR_BYTES + \n]
	neg	rbp
	movups	xmm8, [r12 + rbp]
	xorps	xmm\n, [r11 + FLOAT_JUNK + 16 * \n]
	andps	xmm\n, xmm8
	xorps	xmm\n, [r11 + FLOAT_JUNK + 16 * \n]
	.endr
	.irp	n, 8,9,10,11,12,13,14,15
	movaps	xmm\n, [r11 + FLOAT_JUNK + 16 * \n]
	.endr
	.endm

	.macro	add_junk
	lea	r12, [rip + .Lmasks]
	add_stack_junk
	add_vector_junk
	add_integer_junk rcx, 1
	add_integer_junk rdx, 2
	add_integer_junk rsi, 6
	add_integer_junk rdi, 7
	add_integer_junk r8, 8
	add_integer_junk r9, 9
	mov	rax, [r11 + INTEGER_JUNK]
	mov	al, 8			/* a variadic function may count only on an upper bound */
	mov	r10, [r11 + INTEGER_JUNK + 8 * 10]
	add	r13, r13		/* for the carry and overflow flags */
	.endm

	function latput_arch_guard
	find_guard
	pop	qword ptr [r11 + RETURN_ADDRESS]
	store_state CALLER
	fnstcw	[r11 + CALLER + X87]
	make_frame
	mov	rbx, [r11 + TARGET]
	mov	[rsp - 16], rbx		/* in the red zone, so that the call needs no register */
	cmp	byte ptr [r11 + WATCH_UPPER], 0
	je	3f
	vzeroupper
3:	cmp	qword ptr [r11 + JUNK_SEED], 0
	jne	4f
	load_kept BEFORE
	jmp	5f
4:	add_junk
	load_kept BEFORE
	mov	r11, [r11 + INTEGER_JUNK + 8 * 11]
5:	call	qword ptr [rsp - 16]

	find_guard
	store_state AFTER
	fnstenv	[r11 + AFTER + X87]
	mov	rbx, [r11 + CALLER + STACK]
	lea	rsp, [rbx - FRAME_BYTES]
	check_marks
	add	rsp, FRAME_BYTES
	pushfq
	pop	qword ptr [r11 + AFTER + FLAGS]
	cld
	cmp	byte ptr [r11 + WATCH_UPPER], 0
	je	6f
	mov	r8, rax
	mov	r9, rdx
	mov	ecx, 1
	xgetbv
	mov	[r11 + AFTER + IN_USE], eax
	mov	rax, r8
	mov	rdx, r9
6:	ldmxcsr	[r11 + CALLER + MXCSR]
	fldcw	[r11 + CALLER + X87]
	load_kept CALLER
	push	qword ptr [r11 + RETURN_ADDRESS]
	ret
	endfunction latput_arch_guard

/* A load from N bytes before the label has ones in its low N bytes. */
	.section .rodata
	.p2align 5
	.quad	-1, -1
.Lmasks:
	.quad	0, 0
