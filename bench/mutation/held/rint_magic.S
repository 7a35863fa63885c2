/* Adding 2^52 rounds away the fraction. */
    .intel_syntax noprefix
    .text
    .globl rint_magic
    .type rint_magic, @function
rint_magic:
    movq rax, xmm0
    mov rdx, rax
    btr rax, 63
    xor rdx, rax
    mov ecx, 0x433
    shl rcx, 52
    cmp rax, rcx
    jae .Lwhole
    movq xmm0, rax
    movq xmm1, rcx
    addsd xmm0, xmm1
    subsd xmm0, xmm1
    movq rax, xmm0
    or rax, rdx
    movq xmm0, rax
.Lwhole:
    ret
