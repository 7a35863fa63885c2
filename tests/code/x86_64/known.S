/* Functions whose cost follows from their instructions, and some that break the rules. */
	.intel_syntax noprefix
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
	chain	multiply_\n, \n, "mov rax, rdi", imul rax, rax
	chain	double_\n, \n, "", mulsd xmm0, xmm0
	chain	float_\n, \n, "", mulss xmm0, xmm0
	.endr
	chain	add_40, 40, "mov rax, rdi", add rax, rdi
	chain	empty, 0, "", nop
	chain	second_only, 30, "lea rax, [rsi + 1]", imul rax, rax
	chain	to_integer, 30, "cvttsd2si rax, xmm0", imul rax, rax

/* 32 independent divisions keep the divider busy for far longer than the chain takes. */
	.globl	port_bound
port_bound:
	.rept	32
	movq	xmm1, [rip + three]
	divsd	xmm1, [rip + three]
	.endr
	mov	rax, rdi
	ret

	.macro	broken name, instructions:vararg
	.globl	\name
\name:	mov	rax, rdi
	.irp	instruction, \instructions
	\instruction
	.endr
	ret
	.endm

	broken	clobbers_first, "xor ebx, ebx"
	broken	clobbers_last, "inc r15"
	broken	changes_rounding, "stmxcsr [rsp - 4]", "xor dword ptr [rsp - 4], 0x2000", "ldmxcsr [rsp - 4]"
	broken	loses_stack, "pop rcx", "push rcx", "push rcx"
	broken	sets_direction, std
	broken	leaves_mmx, "movq mm0, rdi"
	broken	dirties_upper, "vcmptrueps ymm1, ymm1, ymm1"

	.section .rodata
three:	.double	3
	.section .note.GNU-stack, "", %progbits
