/* The x86-64 code around snippets, which needs no decoder. */
#include "callee_saved.h"
#include "insn/isa.h"

const char isa_example_instructions[] = "'imul rax, rbx' 'vfmadd231pd ymm0, ymm1, ymm2'";
const char isa_example_snippet[] = "mov rax, [rax]";
const char isa_example_setup[] = "mov rax, rdi; mov [rax], rax";
const char isa_scratch_register[] = "rdi";

const char *isa_syntax(const char *text)
{
    return text && g_regex_match_simple("%([re]?[a-ds][xip]|[a-d][lh]|r\\d|[xyz]mm)", text, 0, 0)
               ? ".att_syntax\n"
               : ".intel_syntax noprefix\n";
}

/* The count and the saved state lie above 256 bytes that the snippet may use as its own frame. The
 * stack is aligned for calls. */
void isa_write_snippet(GString *out, const char *setup, const char *pass)
{
    static const char *const zeroed[] = {"eax", "ecx",  "edx",  "ebx",  "ebp",  "esi",  "r8d",
                                         "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"};
    const char *clean = __builtin_cpu_supports("avx") ? "vzeroupper\n" : "";

    g_string_append_printf(out,
                           SAVE "sub rsp, 280\n"
                                "inc rdi\nmov [rsp+256], rdi\nmov rdi, rsi\n"
                                "stmxcsr [rsp+264]\nfnstcw [rsp+268]\n%s",
                           clean);
    for (int number = 0; number < 16; number++)
        g_string_append_printf(out, "xorps xmm%d, xmm%d\n", number, number);
    for (size_t i = 0; i < G_N_ELEMENTS(zeroed); i++)
        g_string_append_printf(out, "xor %s, %s\n", zeroed[i], zeroed[i]);
    g_string_append_printf(out,
                           "%sjmp 7002f\n.balign 64\n7001:\n%s"
                           "7002: dec qword ptr [rsp+256]\njnz 7001b\n"
                           "%scld\nfnclex\nemms\nldmxcsr [rsp+264]\nfldcw [rsp+268]\n"
                           "add rsp, 280\n" RESTORE "ret\n",
                           setup, pass, clean);
}

void isa_write_rotations(GString *setup, GString *call, const char *symbol, guint count)
{
    g_string_append_printf(
        setup, "jmp 1f\n.balign 64\n%s:\n.rept %u\nrol rax, 5\n.endr\nret\n1:", symbol, count);
    g_string_append_printf(call, "call %s", symbol);
}
