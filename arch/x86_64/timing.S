/* Reference chains, the canaries and counter reads. See backend.h. */
#include "asm.inc"
	.intel_syntax noprefix

/* rdi iterations of COUNT times INSTRUCTION. */
	.macro	repeated name, count, instruction:vararg
	function \name
	mov	eax, 1
	lea	rdx, [rdi + rdi + 1]	/* opaque: newer Intel cores fold known small addends */
	imul	rdx, rdx
	test	rdi, rdi
	jz	2f
	.p2align 6
1:	.rept	\count
	\instruction
	.endr
	dec	rdi
	jnz	1b
2:	ret
	endfunction \name
	.endm

	repeated latput_arch_unit_chain, 120, add rax, rdx
	repeated latput_arch_second_chain, 120, imul rax, rdx
/* Five-byte NOPs and the loop's two instructions: shorter NOPs fall short of Zen 5's width. */
	repeated latput_arch_width_canary, 118, .byte 0x0f, 0x1f, 0x44, 0, 0

/* All runs share one stretch of NOPs, to take little of the micro-op cache. */
	function latput_arch_window_canary
	movabs	rax, 0x7e3d7e43c8800759	/* about 1e300: its roots have all their digits */
	movq	xmm1, rax
1:	.irp	nops, 48,48,72,72,104,104,148,148,208,208,296,296,416,416
	movaps	xmm0, xmm1
	.rept	5
	sqrtsd	xmm0, xmm0
	.endr
	call	2f - 3 * \nops
	.endr
	dec	rdi
	jg	1b
	ret
	.rept	416
	.byte	0x0f, 0x1f, 0
	.endr
2:	ret
	endfunction latput_arch_window_canary

/* Leaf 0x1a tells a hybrid part's cores apart. */
	function latput_arch_core_kind
	push	rbx
	xor	eax, eax
	cpuid
	cmp	eax, 0x1a
	jb	1f
	mov	eax, 0x1a
	xor	ecx, ecx
	cpuid
1:	pop	rbx
	ret
	endfunction latput_arch_core_kind

	function latput_arch_read_counter
	mov	ecx, edi
	lfence
	rdpmc
	lfence
	shl	rdx, 32
	or	rax, rdx
	ret
	endfunction latput_arch_read_counter

	function latput_arch_clear_returns
	mov	eax, 80			/* deeper than any core's return stack */
1:	dec	eax
	jz	2f
	call	1b
2:	ret
	endfunction latput_arch_clear_returns

	function latput_arch_flush
	add	rsi, rdi
	and	rdi, -64
	jmp	2f
1:	clflush	[rdi]
	add	rdi, 64
2:	cmp	rdi, rsi
	jb	1b
	mfence
	ret
	endfunction latput_arch_flush
