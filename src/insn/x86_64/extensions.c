/* Instruction set extensions: their names, and whether this CPU and kernel offer them. */
#include "x86.h"

#include <cpuid.h>

enum word { BASELINE, LEAF1_ECX, LEAF7_EBX, LEAF7_ECX, LEAF7_EDX, LEAF7_1_EAX, EXTENDED_ECX };

/* The bits of XCR0 that say that the kernel saves these registers. */
enum { YMM = 0x06, ZMM = 0xe6 };

static const struct extension {
    const char *sets; /* as Zydis names them */
    const char *name;
    enum word word;
    int bit;
    unsigned state;
} extensions[] = {
    {"I86 I186 I386 I486 I486REAL PENTIUMREAL PPRO LONGMODE CMOV PAUSE", "general", BASELINE, 0, 0},
    {"LAHF", "general", EXTENDED_ECX, 0, 0},
    {"CMPXCHG16B", "general", LEAF1_ECX, 13, 0},
    {"MOVBE", "general", LEAF1_ECX, 22, 0},
    {"POPCNT", "general", LEAF1_ECX, 23, 0},
    {"LZCNT", "BMI", EXTENDED_ECX, 5, 0},
    {"BMI1", "BMI", LEAF7_EBX, 3, 0},
    {"BMI2", "BMI", LEAF7_EBX, 8, 0},
    {"ADOX_ADCX", "ADX", LEAF7_EBX, 19, 0},
    {"SSE SSEMXCSR SSE_PREFETCH", "SSE", BASELINE, 0, 0},
    {"SSE2", "SSE2", BASELINE, 0, 0},
    {"SSE3", "SSE3", LEAF1_ECX, 0, 0},
    {"SSSE3", "SSSE3", LEAF1_ECX, 9, 0},
    {"SSE4", "SSE4.1", LEAF1_ECX, 19, 0},
    {"SSE42", "SSE4.2", LEAF1_ECX, 20, 0},
    {"SSE4A", "SSE4A", EXTENDED_ECX, 6, 0},
    {"AVX", "AVX", LEAF1_ECX, 28, YMM},
    {"AVX2 AVX2GATHER", "AVX2", LEAF7_EBX, 5, YMM},
    {"FMA", "FMA", LEAF1_ECX, 12, YMM},
    {"F16C", "F16C", LEAF1_ECX, 29, YMM},
    {"AVX_VNNI", "AVX-VNNI", LEAF7_1_EAX, 4, YMM},
    {"AES", "AES", LEAF1_ECX, 25, 0},
    {"AVXAES", "AES", LEAF1_ECX, 25, YMM},
    {"VAES", "AES", LEAF7_ECX, 9, YMM},
    {"PCLMULQDQ", "PCLMUL", LEAF1_ECX, 1, 0},
    {"VPCLMULQDQ", "PCLMUL", LEAF7_ECX, 10, YMM},
    {"SHA", "SHA", LEAF7_EBX, 29, 0},
    {"GFNI", "GFNI", LEAF7_ECX, 8, 0},
    {"AVX_GFNI", "GFNI", LEAF7_ECX, 8, YMM},
    {"AVX512F_*", "AVX512F", LEAF7_EBX, 16, ZMM},
    {"AVX512BW_*", "AVX512BW", LEAF7_EBX, 30, ZMM},
    {"AVX512DQ_*", "AVX512DQ", LEAF7_EBX, 17, ZMM},
    {"AVX512CD_*", "AVX512CD", LEAF7_EBX, 28, ZMM},
    {"AVX512_IFMA_*", "AVX512IFMA", LEAF7_EBX, 21, ZMM},
    {"AVX512_VBMI_*", "AVX512VBMI", LEAF7_ECX, 1, ZMM},
    {"AVX512_VBMI2_*", "AVX512VBMI2", LEAF7_ECX, 6, ZMM},
    {"AVX512_VNNI_*", "AVX512VNNI", LEAF7_ECX, 11, ZMM},
    {"AVX512_BITALG_*", "AVX512BITALG", LEAF7_ECX, 12, ZMM},
    {"AVX512_VPOPCNTDQ_*", "AVX512VPOPCNTDQ", LEAF7_ECX, 14, ZMM},
    {"AVX512_VP2INTERSECT_*", "AVX512VP2INTERSECT", LEAF7_EDX, 8, ZMM},
    {"AVX512_BF16_*", "AVX512BF16", LEAF7_1_EAX, 5, ZMM},
    {"AVX512_FP16_*", "AVX512FP16", LEAF7_EDX, 23, ZMM},
    {"AVX512_GFNI_*", "AVX512GFNI", LEAF7_ECX, 8, ZMM},
    {"AVX512_VAES_*", "AVX512VAES", LEAF7_ECX, 9, ZMM},
    {"AVX512_VPCLMULQDQ_*", "AVX512VPCLMUL", LEAF7_ECX, 10, ZMM},
};

static unsigned read_word(enum word word)
{
    enum { EAX, EBX, ECX, EDX };
    static const struct {
        unsigned leaf, subleaf, output;
    } places[] = {[LEAF1_ECX] = {1, 0, ECX},   [LEAF7_EBX] = {7, 0, EBX},
                  [LEAF7_ECX] = {7, 0, ECX},   [LEAF7_EDX] = {7, 0, EDX},
                  [LEAF7_1_EAX] = {7, 1, EAX}, [EXTENDED_ECX] = {0x80000001, 0, ECX}};
    unsigned outputs[4] = {0};

    if (word == BASELINE)
        return ~0U;
    __get_cpuid_count(places[word].leaf, places[word].subleaf, &outputs[EAX], &outputs[EBX],
                      &outputs[ECX], &outputs[EDX]);
    return outputs[places[word].output];
}

static unsigned saved_state(void)
{
    unsigned low = 0, high = 0;
    if (read_word(LEAF1_ECX) & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static struct x86_extension look_up(const char *set)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(extensions); i++) {
        const struct extension *extension = &extensions[i];
        if (is_one_of(set, extension->sets))
            return (struct x86_extension){extension->name, i,
                                          !(read_word(extension->word) >> extension->bit & 1) ||
                                              (extension->state & ~saved_state()) != 0};
    }
    return (struct x86_extension){set, -1, FALSE};
}

struct x86_extension x86_extension_of(ZydisISASet set)
{
    /* Remembered, because CPUID traps in a virtual machine. */
    static struct x86_extension known[ZYDIS_ISA_SET_MAX_VALUE + 1];

    if (!known[set].name)
        known[set] = look_up(ZydisISASetGetString(set));
    return known[set];
}
