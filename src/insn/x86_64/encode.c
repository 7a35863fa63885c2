/* Decoding an instruction, and encoding it again with other registers. */
#include "x86.h"

gboolean x86_decode(const guint8 *code, size_t length, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderContext context;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
#ifdef ZYDIS_ATTRIB_HAS_REX2
    /* Zydis 5 knows APX, whose 32 general registers the planner does not. */
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_APX, ZYAN_FALSE);
#endif
    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, code, length,
                                                      &decoded->instruction)) &&
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &decoded->instruction,
                                                   decoded->operands, ZYDIS_MAX_OPERAND_COUNT));
}

static gboolean is_high_byte(ZydisRegister reg)
{
    return reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH;
}

ZydisRegister x86_renumber(ZydisRegister like, int number)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(like);
    /* Zydis counts the four high bytes among the byte registers. */
    return ZydisRegisterEncode(class, number + (class == ZYDIS_REGCLASS_GPR8 && number >= 4) * 4);
}

Register x86_register_from(ZydisRegister reg)
{
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64:
        reg = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
        return (Register){FILE_GENERAL, ZydisRegisterGetId(reg)};
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        return (Register){FILE_VECTOR, ZydisRegisterGetId(reg)};
    case ZYDIS_REGCLASS_MASK:
        return (Register){FILE_MASK, ZydisRegisterGetId(reg)};
    default:
        return (Register){FILE_FLAGS, -1};
    }
}

gboolean x86_make_request(const Decoded *decoded, ZydisEncoderRequest *request)
{
    return ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
        &decoded->instruction, decoded->operands, decoded->instruction.operand_count_visible,
        request));
}

gboolean x86_can_encode(const ZydisEncoderRequest *request)
{
    guint8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize length = sizeof code;
    return ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(request, code, &length));
}

gboolean x86_can_rename(const Decoded *decoded, int index)
{
    ZydisEncoderRequest request;

    if (index >= decoded->instruction.operand_count_visible || !x86_make_request(decoded, &request))
        return FALSE;
    ZydisEncoderOperand *operand = &request.operands[index];
    ZydisRegister *reg = &operand->reg.value;
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        reg = operand->mem.base ? &operand->mem.base : &operand->mem.index;
    if (is_high_byte(*reg))
        return FALSE;
    if (x86_register_from(*reg).file != FILE_GENERAL &&
        decoded->operands[index].visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT)
        return TRUE;
    /* This one needs a REX prefix, which not every instruction can take. */
    *reg = x86_renumber(*reg, 11);
    return x86_can_encode(&request);
}
