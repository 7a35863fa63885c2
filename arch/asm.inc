/* Entry and exit of a hidden assembly function, for every architecture. */
	.macro	function name
	.text
	.globl	\name
	.hidden	\name
	.type	\name, %function
	.p2align 6
\name:
	.endm

	.macro	endfunction name
	.size	\name, . - \name
	.endm

	.section .note.GNU-stack, "", %progbits
