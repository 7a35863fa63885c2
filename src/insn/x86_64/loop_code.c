/* The x86-64 code of loops. r15 counts passes and r14 is the spare register. */
#include "callee_saved.h"
#include "x86.h"

const Register isa_spare = {FILE_GENERAL, 14};

const int *isa_registers(const Form *form, enum register_file file)
{
    /* rbp, r12 and r13 come last: as a base they need a longer address. */
    static const int numbers[REGISTER_FILES][17] = {
        [FILE_GENERAL] = {3, 6, 7, 1, 2, 8, 9, 10, 11, 0, 5, 12, 13, -1},
        [FILE_VECTOR] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, -1},
        [FILE_MASK] = {1, 2, 3, 4, 5, 6, 7, -1},
        [FILE_FLAGS] = {-1},
    };
    static const int evex_vectors[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31, -1};
    const Encoding *encoding = form->encoding;

    if (file == FILE_VECTOR && encoding->request.allowed_encodings == ZYDIS_ENCODABLE_ENCODING_EVEX)
        return evex_vectors;
    return numbers[file];
}

static const char *name_like(ZydisRegister like, Register reg)
{
    return ZydisRegisterGetString(x86_renumber(like, reg.number));
}

static const Encoding *encoding_of(const Form *form)
{
    static const Encoding none;
    return form ? form->encoding : &none;
}

void isa_write_entry(GString *out)
{
    g_string_append(out, SAVE "lea r15, [rdi+1]\n");
}

void isa_write_top(GString *out, const Form *form, guint instances)
{
    int stack_bytes = encoding_of(form)->stack_bytes * (int)instances;

    g_string_append(out, "jmp 2f\n.balign 64\n1:\n");
    if (stack_bytes > 0)
        g_string_append_printf(out, "lea rsp, [rsp-%d]\n", stack_bytes);
}

void isa_write_bottom(GString *out, const Form *form, guint instances)
{
    const Encoding *encoding = encoding_of(form);
    int stack_bytes = encoding->stack_bytes * (int)instances;

    if (stack_bytes < 0)
        g_string_append_printf(out, "lea rsp, [rsp+%d]\n", -stack_bytes);
    g_string_append(out, "2: dec r15\njnz 1b\n");
    if (encoding->vector_bits > 128)
        g_string_append(out, "vzeroupper\n");
    if (encoding->request.mnemonic == ZYDIS_MNEMONIC_STD)
        g_string_append(out, "cld\n");
    g_string_append(out, RESTORE "ret\n");
}

static void rename_register(ZydisRegister *reg, int operand, const int *numbers)
{
    if (operand != NO_OPERAND)
        *reg = x86_renumber(*reg, numbers[operand]);
}

/* Bytes, because they assemble fastest and mean the same to every assembler. */
void isa_write_instruction(GString *out, const Form *form, const int *numbers, int slot)
{
    const Encoding *encoding = form->encoding;
    ZydisEncoderRequest request = encoding->request;
    guint8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize length = sizeof code;

    for (int i = 0; i < request.operand_count; i++) {
        ZydisEncoderOperand *operand = &request.operands[i];
        gboolean is_memory = operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
        rename_register(is_memory ? &operand->mem.base : &operand->reg.value,
                        encoding->register_operand[i], numbers);
        rename_register(&operand->mem.index, encoding->index_operand[i], numbers);
        if (is_memory)
            operand->mem.displacement += slot * encoding->memory_stride;
    }
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, code, &length))) {
        g_string_append_printf(out, ".error \"cannot encode %s\"\n", form->name);
        return;
    }
    g_string_append(out, ".ascii \"");
    for (size_t i = 0; i < length; i++) {
        const char escape[] = {'\\', '0' + (code[i] >> 6), '0' + (code[i] >> 3 & 7),
                               '0' + (code[i] & 7)};
        g_string_append_len(out, escape, sizeof escape);
    }
    g_string_append(out, "\"\n");
}

void isa_write_value(GString *out, const Form *form, Register to, guint64 value, const char *symbol)
{
    const Encoding *encoding = form->encoding;
    ZydisRegister vector = encoding->vector_bits == 512   ? ZYDIS_REGISTER_ZMM0
                           : encoding->vector_bits == 256 ? ZYDIS_REGISTER_YMM0
                                                          : ZYDIS_REGISTER_XMM0;

    /* The zero idiom needs no execution unit, but it changes the flags. */
    if (to.file == FILE_GENERAL && value == 0 && !encoding->reads_flags)
        g_string_append_printf(out, "xor %s, %s\n", name_like(ZYDIS_REGISTER_EAX, to),
                               name_like(ZYDIS_REGISTER_EAX, to));
    else if (to.file == FILE_GENERAL)
        g_string_append_printf(
            out, "mov %s, %#" G_GINT64_MODIFIER "x\n",
            name_like(value > G_MAXUINT32 ? ZYDIS_REGISTER_RAX : ZYDIS_REGISTER_EAX, to), value);
    else if (to.file == FILE_VECTOR)
        g_string_append_printf(out, "%smovaps %s, [rip+%s]\n", encoding->uses_avx ? "v" : "",
                               name_like(vector, to), symbol);
    else if (to.file == FILE_MASK)
        g_string_append_printf(out, "kxnorq k%d, k0, k0\n", to.number);
    else
        g_string_append(out, "xor r14d, r14d\n");
}

void isa_write_address(GString *out, Register to, const char *symbol, gint64 offset)
{
    const char *name = name_like(ZYDIS_REGISTER_RAX, to);
    /* The linker could not add an offset of gigabytes. */
    gboolean is_near = ABS(offset) <= G_MAXINT16;

    g_string_append_printf(out, "lea %s, [rip+%s%+d]\n", name, symbol, is_near ? (int)offset : 0);
    if (!is_near)
        g_string_append_printf(out, "mov r14, %" G_GINT64_FORMAT "\nadd %s, r14\n", offset, name);
}

void isa_write_transfer(GString *out, const Form *form, Register from, Register to)
{
    /* In each, a letter after % picks the size of a register: upper case for TO, lower for FROM. */
    static const char *const templates[REGISTER_FILES][REGISTER_FILES] = {
        [FILE_GENERAL] = {"movsxd %Q, %d", "%vmovd %X, %d", "kmovw %K, %d", "cmp %d, 1"},
        [FILE_VECTOR] = {"%vmovd %D, %x", "%vpshufd %X, %x, 0xe4", "vptestmd %K, %x, %x"},
        [FILE_MASK] = {"kmovw %D, %k", "vpmovm2d %X, %k", "korw %K, %k, %k"},
        [FILE_FLAGS] = {"set%c %B"},
    };
    static const ZydisRegister sizes[] = {['b'] = ZYDIS_REGISTER_AL,
                                          ['d'] = ZYDIS_REGISTER_EAX,
                                          ['q'] = ZYDIS_REGISTER_RAX,
                                          ['k'] = ZYDIS_REGISTER_K0,
                                          ['x'] = ZYDIS_REGISTER_XMM0};
    const Encoding *encoding = form->encoding;

    for (const char *c = templates[from.file][to.file]; *c; c++)
        if (*c != '%')
            g_string_append_c(out, *c);
        else if (*++c == 'v')
            g_string_append(out, encoding->uses_avx ? "v" : "");
        else if (*c == 'c')
            g_string_append(out, encoding->condition);
        else
            g_string_append(out, name_like(sizes[(guchar)g_ascii_tolower(*c)],
                                           g_ascii_isupper(*c) ? to : from));
    g_string_append_c(out, '\n');
}

void isa_write_xor(GString *out, Register from, Register to)
{
    g_string_append_printf(out, "xor %s, %s\n", name_like(ZYDIS_REGISTER_RAX, to),
                           name_like(ZYDIS_REGISTER_RAX, from));
}
