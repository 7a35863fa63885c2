/* One chain of carries. */
    .intel_syntax noprefix
    .text
    .globl add_chain
    .type add_chain, @function
add_chain:
    xor eax, eax
    mov r8, [rsi]
    mov r9, [rsi + 8]
    mov r10, [rsi + 16]
    mov r11, [rsi + 24]
    add r8, [rdx]
    adc r9, [rdx + 8]
    adc r10, [rdx + 16]
    adc r11, [rdx + 24]
    mov [rdi], r8
    mov [rdi + 8], r9
    mov [rdi + 16], r10
    mov [rdi + 24], r11
    setc al
    ret
