/* Overlapping moves for each class of size, aligned stores, and a string move for the largest. */
    .intel_syntax noprefix
    .text
    .globl memcpy_classes
    .type memcpy_classes, @function
memcpy_classes:
    mov rax, rdi
    cmp rdx, 16
    jb .Lshort
    movups xmm0, [rsi]
    movups xmm1, [rsi + rdx - 16]
    movups [rdi], xmm0
    movups [rdi + rdx - 16], xmm1
    cmp rdx, 32
    jbe .Ldone
    cmp rdx, 1024
    jae .Llong
    mov ecx, edi
    not ecx
    and ecx, 15
    add rcx, 1
    sub rdx, 16
.Lnext:
    movups xmm0, [rsi + rcx]
    movaps [rdi + rcx], xmm0
    add rcx, 16
    cmp rcx, rdx
    jb .Lnext
.Ldone:
    ret
.Llong:
    mov rcx, rdx
    rep movsb
    ret
.Lshort:
    cmp edx, 8
    jb .Lbytes
    mov rcx, [rsi]
    mov rsi, [rsi + rdx - 8]
    mov [rdi], rcx
    mov [rdi + rdx - 8], rsi
    ret
.Lbytes:
    sub rdx, 1
    jc .Ldone
    movzx ecx, byte ptr [rsi + rdx]
    mov [rdi + rdx], cl
    jmp .Lbytes
