/* Adds a half to the bits, and clears the fraction. */
    .intel_syntax noprefix
    .text
    .globl roundf_integer
    .type roundf_integer, @function
roundf_integer:
    movd eax, xmm0
    mov ecx, eax
    shr ecx, 23
    and ecx, 255
    sub ecx, 127
    jl .Lsmall
    cmp ecx, 23
    jge .Lwhole
    mov edx, 0x400000
    shr edx, cl
    add eax, edx
    mov edx, 0xff800000
    sar edx, cl
    and eax, edx
    movd xmm0, eax
.Lwhole:
    ret
.Lsmall:
    and eax, 0x80000000
    mov edx, eax
    or edx, 0x3f800000
    cmp ecx, -1
    cmove eax, edx
    movd xmm0, eax
    ret
