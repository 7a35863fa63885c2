/* Aligned vectors; min(byte ^ c, byte) is zero at a match and at the end. */
    .intel_syntax noprefix
    .text
    .globl strchr_vector
    .type strchr_vector, @function
strchr_vector:
    movd xmm1, esi
    punpcklbw xmm1, xmm1
    punpcklwd xmm1, xmm1
    pshufd xmm1, xmm1, 0
    pxor xmm2, xmm2
    mov ecx, edi
    and ecx, 15
    and rdi, -16
    mov edx, -1
    shl edx, cl
.Lnext:
    movdqa xmm0, [rdi]
    movdqa xmm3, xmm0
    pxor xmm0, xmm1
    pminub xmm0, xmm3
    pcmpeqb xmm0, xmm2
    pmovmskb eax, xmm0
    add rdi, 16
    and eax, edx
    mov edx, -1
    jz .Lnext
    bsf eax, eax
    lea rax, [rdi + rax - 16]
    xor edx, edx
    cmp [rax], sil
    cmovne rax, rdx
    ret
