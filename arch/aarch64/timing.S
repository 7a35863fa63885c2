/* Reference chains, the canaries and counter reads. See backend.h. */
#include "asm.inc"

/* x0 iterations of COUNT times INSTRUCTION. */
	.macro	repeated name, count, instruction:vararg
	function \name
	mov	x1, 1
	orr	x2, x0, 1
	cbz	x0, 2f
	.p2align 6
1:	.rept	\count
	\instruction
	.endr
	subs	x0, x0, 1
	b.ne	1b
2:	ret
	endfunction \name
	.endm

	repeated latput_arch_unit_chain, 120, add x1, x1, x2
/* The 32-bit form: in-order cores end a 64-bit multiplication early for small values. */
	repeated latput_arch_second_chain, 120, mul w1, w1, w2
	repeated latput_arch_width_canary, 118, nop

	function latput_arch_window_canary
	mov	x15, x30
	fmov	d1, 29.0
1:	.irp	nops, 48,48,72,72,104,104,148,148,208,208,296,296,416,416
	fsqrt	d0, d1
	.rept	4
	fsqrt	d0, d0
	.endr
	bl	2f - 4 * \nops
	.endr
	subs	x0, x0, 1
	b.gt	1b
	ret	x15
	.rept	416
	nop
	.endr
2:	ret
	endfunction latput_arch_window_canary

/* Counters 0 to 30 are the event counters, and 31 counts cycles. */
	function latput_arch_read_counter
	adr	x1, 1f
	add	x1, x1, w0, uxtw 4
	br	x1
1:	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	isb
	mrs	x0, pmevcntr\n\()_el0
	isb
	ret
	.endr
	isb
	mrs	x0, pmccntr_el0
	isb
	ret
	endfunction latput_arch_read_counter

/* The kernel does not fill the return stack on this architecture. */
	function latput_arch_clear_returns
	ret
	endfunction latput_arch_clear_returns

	function latput_arch_flush
	add	x1, x1, x0
	and	x0, x0, -32		/* the smallest line in use */
	b	2f
1:	dc	civac, x0
	add	x0, x0, 32
2:	cmp	x0, x1
	b.lo	1b
	dsb	sy
	ret
	endfunction latput_arch_flush

/* Linux has emulated this read since 4.11. */
	function latput_arch_core_kind
	mrs	x0, midr_el1
	ret
	endfunction latput_arch_core_kind
