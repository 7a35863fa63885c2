/* Columns of four or eight pixels, from the right. */
    .intel_syntax noprefix
    .text
    .globl sad_columns
    .type sad_columns, @function
sad_columns:
    pxor xmm2, xmm2
    movsxd rcx, ecx
.Lcolumn:
    mov r9d, r8d
    lea rax, [rcx - 8]
    cmp ecx, 8
    jl .Lnarrow
.Leight:
    movq xmm0, [rdi + rax]
    movq xmm1, [rsi + rax]
    psadbw xmm0, xmm1
    paddd xmm2, xmm0
    add rax, rdx
    sub r9d, 1
    jnz .Leight
    sub ecx, 8
    jg .Lcolumn
    movd eax, xmm2
    ret
.Lnarrow:
    movd xmm0, [rdi]
    movd xmm1, [rsi]
    psadbw xmm0, xmm1
    paddw xmm2, xmm0
    add rdi, rdx
    add rsi, rdx
    sub r9d, 1
    jnz .Lnarrow
    movd eax, xmm2
    ret
