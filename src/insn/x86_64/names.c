/* The names of forms: the mnemonic, and the kind of each operand. */
#include "x86.h"

static const char *register_kind(ZydisRegister reg)
{
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_GPR8:
        return "r8";
    case ZYDIS_REGCLASS_GPR16:
        return "r16";
    case ZYDIS_REGCLASS_GPR32:
        return "r32";
    case ZYDIS_REGCLASS_GPR64:
        return "r64";
    case ZYDIS_REGCLASS_MMX:
        return "mm";
    case ZYDIS_REGCLASS_XMM:
        return "xmm";
    case ZYDIS_REGCLASS_YMM:
        return "ymm";
    case ZYDIS_REGCLASS_ZMM:
        return "zmm";
    case ZYDIS_REGCLASS_MASK:
        return "k";
    default:
        return ZydisRegisterGetString(reg);
    }
}

static void append_memory(GString *name, const Decoded *decoded, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedOperandMem *memory = &operand->mem;

    if (memory->type == ZYDIS_MEMOP_TYPE_MEM) {
        g_string_append_printf(name, "m%u", operand->size);
        return;
    }
    g_string_append_printf(name, "[%s", register_kind(memory->base));
    if (memory->index != ZYDIS_REGISTER_NONE)
        g_string_append_printf(name, "+%s", register_kind(memory->index));
    if (memory->scale > 1)
        g_string_append_printf(name, "*%u", memory->scale);
    g_string_append(name, decoded->instruction.raw.disp.size ? "+disp]" : "]");
}

static void append_operand(GString *name, const Decoded *decoded, int index)
{
    const ZydisDecodedOperand *operand = &decoded->operands[index];
    gboolean is_implicit = operand->visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT;

    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        append_memory(name, decoded, operand);
    else if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER && is_implicit)
        g_string_append_printf(name, "%u", (unsigned)operand->imm.value.u);
    else if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        g_string_append_printf(name, "imm%u", decoded->instruction.raw.imm[0].size);
    else if (is_implicit && !x86_can_rename(decoded, index))
        g_string_append(name, ZydisRegisterGetString(operand->reg.value));
    else
        g_string_append(name, register_kind(operand->reg.value));
}

char *x86_form_name(const Decoded *decoded)
{
    GString *name = g_string_new(ZydisMnemonicGetString(decoded->instruction.mnemonic));

    for (int i = 0; i < decoded->instruction.operand_count_visible; i++) {
        if (decoded->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK) {
            g_string_append(name, i == 0 ? " " : ", ");
            append_operand(name, decoded, i);
        } else if (decoded->operands[i].reg.value != ZYDIS_REGISTER_K0) {
            g_string_append(name, "{k}");
        }
    }
    return g_string_free(name, FALSE);
}
