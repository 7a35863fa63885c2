/* Enters the candidate with fresh junk in the flags and in the scratch registers that carry no
 * argument, so that code that has lost an instruction cannot find the right value there by luck. */
#include "oracle.h"

#ifdef __x86_64__

static __attribute__((used)) uint64_t junk = 1;

void dirty_for_words(void), dirty_for_floats(void);

__asm__(".pushsection .text\n"
        "dirty_for_words:\n"
        "    movq junk(%rip), %xmm0\n"
        "    pshufd $0x14, %xmm0, %xmm0\n"
        "    pshufd $0x11, %xmm0, %xmm1\n"
        "    jmp 1f\n"
        "dirty_for_floats:\n"
        "    imul $3, junk(%rip), %rsi\n"
        "    imul $5, %rsi, %rdx\n"
        "    imul $7, %rsi, %rcx\n"
        "    imul $9, %rsi, %r8\n"
        "1:  imul $1664525, junk(%rip), %rax\n"
        "    mov %rax, junk(%rip)\n"
        "    imul $11, %rax, %r9\n"
        "    imul $13, %rax, %r10\n"
        "    imul $15, %rax, %r11\n"
        "    movq %r9, %xmm2\n"
        "    pshufd $0x14, %xmm2, %xmm2\n"
        "    pshufd $0x11, %xmm2, %xmm3\n"
        "    add %r10, %rax\n"
        "    ror $29, %rax\n"
        "    jmp *candidate(%rip)\n"
        ".popsection");

void *entry_for_words(void)
{
    return dirty_for_words;
}

void *entry_for_floats(void)
{
    return dirty_for_floats;
}

#else

/* Only x86-64 has subjects in assembly. */
void *entry_for_words(void)
{
    return candidate;
}

void *entry_for_floats(void)
{
    return candidate;
}

#endif
