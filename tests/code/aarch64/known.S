/* Functions whose cost follows from their instructions, and some that break the rules. */
	.macro	chain name, count, first, instruction:vararg
	.globl	\name
	.p2align 6
\name:	\first
	.rept	\count
	\instruction
	.endr
	ret
	.endm

	.irp	n, 3, 8, 30, 60, 100, 101, 200
	chain	multiply_\n, \n, "", mul x0, x0, x0
	chain	double_\n, \n, "", fmul d0, d0, d0
	chain	float_\n, \n, "", fmul s0, s0, s0
	.endr
	chain	add_40, 40, "mov x1, x0", add x0, x0, x1
	chain	empty, 0, "", nop
	chain	second_only, 30, "add x0, x1, 1", mul x0, x0, x0
	chain	to_integer, 30, "fcvtzs x0, d0", mul x0, x0, x0

/* 23 instructions each: a word through 20 multiplications, from and to memory. */
	.macro	through_memory name, from, to
	.globl	\name
\name:	ldr	x2, \from
	.rept	20
	mul	x2, x2, x2
	.endr
	str	x2, \to
	ret
	.endm

	through_memory two_buffers, "[x1]", "[x0]"
	through_memory in_place, "[x0]", "[x0]"
	through_memory result_in_memory, "[x0]", "[x8, 16]"

/* 32 independent divisions keep the divider busy for far longer than the chain takes. */
	.globl	port_bound
port_bound:
	fmov	d2, 3.0
	fmov	d3, 7.0
	.rept	32
	fdiv	d1, d2, d3
	.endr
	ret

	.macro	broken name, instructions:vararg
	.globl	\name
\name:	.irp	instruction, \instructions
	\instruction
	.endr
	ret
	.endm

	broken	clobbers_first, "mov x19, 0"
	broken	clobbers_last, "movi d15, 0"
	broken	changes_rounding, "mrs x1, fpcr", "eor x1, x1, 0x400000", "msr fpcr, x1"
	broken	loses_stack, "sub sp, sp, 16"

	.section .note.GNU-stack, "", %progbits
