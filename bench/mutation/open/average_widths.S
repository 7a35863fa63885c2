/* A loop for each width. */
    .intel_syntax noprefix
    .text
    .globl average_widths
    .type average_widths, @function
average_widths:
    cmp ecx, 8
    jg .Lwide
    je .Leight
.Lfour:
    movd xmm0, [rdi]
    movd xmm1, [rsi]
    pavgb xmm0, xmm1
    movd [rdi], xmm0
    add rdi, rdx
    add rsi, rdx
    sub r8d, 1
    jg .Lfour
    ret
.Leight:
    movq xmm0, [rdi]
    movq xmm1, [rsi]
    pavgb xmm0, xmm1
    movq [rdi], xmm0
    add rdi, rdx
    add rsi, rdx
    sub r8d, 1
    jg .Leight
    ret
.Lwide:
    mov eax, ecx
.Lvector:
    movdqu xmm0, [rdi + rax - 16]
    movdqu xmm1, [rsi + rax - 16]
    pavgb xmm0, xmm1
    movdqu [rdi + rax - 16], xmm0
    sub eax, 16
    jg .Lvector
    add rdi, rdx
    add rsi, rdx
    sub r8d, 1
    jg .Lwide
    ret
