/* Folds the top two bits and 19 more into the sum, and takes the 19 back unless that reaches 2^255. */
    .intel_syntax noprefix
    .text
    .globl addmod_fold
    .type addmod_fold, @function
addmod_fold:
    xor eax, eax
    mov r8, [rsi]
    mov r9, [rsi + 8]
    mov r10, [rsi + 16]
    mov r11, [rsi + 24]
    add r8, [rdx]
    adc r9, [rdx + 8]
    adc r10, [rdx + 16]
    adc r11, [rdx + 24]
    setc al
    btr r11, 63
    adc eax, eax
    add eax, 1
    imul eax, eax, 19
    add r8, rax
    adc r9, 0
    adc r10, 0
    adc r11, 0
    mov eax, 19
    mov ecx, 0
    btr r11, 63
    cmovc eax, ecx
    sub r8, rax
    sbb r9, 0
    sbb r10, 0
    sbb r11, 0
    mov [rdi], r8
    mov [rdi + 8], r9
    mov [rdi + 16], r10
    mov [rdi + 24], r11
    ret
