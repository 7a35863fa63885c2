/* From a decoded instruction to a form: what each operand does, as Zydis knows it. */
#include "x86.h"

#include "base/error.h"

gboolean x86_decode(const guint8 *code, size_t length, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderContext context;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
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

/* The number is -1 for a register that the planner does not know. */
static Register register_from(ZydisRegister reg)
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

static gboolean make_request(const Decoded *decoded, ZydisEncoderRequest *request)
{
    return ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
        &decoded->instruction, decoded->operands, decoded->instruction.operand_count_visible,
        request));
}

static gboolean can_encode(const ZydisEncoderRequest *request)
{
    guint8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize length = sizeof code;
    return ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(request, code, &length));
}

gboolean x86_can_rename(const Decoded *decoded, int index)
{
    ZydisEncoderRequest request;

    if (index >= decoded->instruction.operand_count_visible || !make_request(decoded, &request))
        return FALSE;
    ZydisEncoderOperand *operand = &request.operands[index];
    ZydisRegister *reg = &operand->reg.value;
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        reg = operand->mem.base ? &operand->mem.base : &operand->mem.index;
    if (is_high_byte(*reg))
        return FALSE;
    if (register_from(*reg).file != FILE_GENERAL &&
        decoded->operands[index].visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT)
        return TRUE;
    /* This one needs a REX prefix, which not every instruction can take. */
    *reg = x86_renumber(*reg, 11);
    return can_encode(&request);
}

/* A form in the making. */
typedef struct {
    const Decoded *decoded;
    Form *form;
    Encoding *encoding;
    gboolean as_typed;
    int position; /* of the present operand as people count them; 0 if it is hidden */
} Reader;

static gboolean is_named(const Decoded *decoded, const char *globs)
{
    return is_one_of(ZydisMnemonicGetString(decoded->instruction.mnemonic), globs);
}

static int add_operand(Reader *reader, Operand *operand, ZydisRegister reg)
{
    const Register stack_pointer = register_from(ZYDIS_REGISTER_RSP);

    if (operand->reg.file == FILE_VECTOR)
        reader->encoding->vector_bits = MAX(reader->encoding->vector_bits,
                                            ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg));
    if (operand->fixed && operand->reg.file == FILE_GENERAL &&
        operand->reg.number == stack_pointer.number)
        reader->form->skipped = "it uses the stack pointer" TRY_ASM;
    int index = form_add_operand(reader->form, operand, reader->as_typed);
    return operand->fixed ? NO_OPERAND : index;
}

/* Whether a write leaves the rest of the register as it was, and so waits for it. */
static gboolean merges(const Reader *reader, const ZydisDecodedOperand *operand, Register reg)
{
    if (operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE)
        return reg.file != FILE_MASK;
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_WRITE))
        return FALSE;
    /* The manuals call it undefined, but these keep their destination when the source is zero. */
    if (is_named(reader->decoded, "bsf bsr"))
        return TRUE;
    if (reg.file == FILE_GENERAL)
        return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) < 32;
    return reg.file == FILE_VECTOR && !reader->encoding->uses_avx && operand->size < 128;
}

static int add_register(Reader *reader, const ZydisDecodedOperand *source)
{
    Operand operand = {.reg = register_from(source->reg.value),
                       .written = (source->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0,
                       .fixed = !x86_can_rename(reader->decoded, source->id)};

    operand.read =
        (source->actions & ZYDIS_OPERAND_ACTION_MASK_READ) || merges(reader, source, operand.reg);
    x86_choose_values(reader->decoded, source, reader->position, operand.values);
    if (source->encoding == ZYDIS_OPERAND_ENCODING_MASK) {
        operand.use = USE_WRITE_MASK;
        g_strlcpy(operand.label, "mask", sizeof operand.label);
    } else if (operand.fixed) {
        g_strlcpy(operand.label, ZydisRegisterGetString(source->reg.value), sizeof operand.label);
    } else {
        g_snprintf(operand.label, sizeof operand.label, "op%d", reader->position);
    }
    /* A count of zero leaves the flags alone, which costs some cores dozens of cycles. */
    operand.keeps_value = operand.fixed && source->reg.value == ZYDIS_REGISTER_CL;
    /* A gather or scatter clears its mask as it goes. With a full one it keeps no old element. */
    if (operand.written && is_named(reader->decoded, "*gather* *scatter*")) {
        operand.read = source->id > 0;
        operand.use = source->id > 0 ? USE_UNCHAINED : USE_DATA;
    }
    return add_operand(reader, &operand, source->reg.value);
}

static int add_address_part(Reader *reader, const ZydisDecodedOperand *source, ZydisRegister reg,
                            enum operand_use use)
{
    gboolean is_computed = source->mem.type == ZYDIS_MEMOP_TYPE_AGEN;
    Operand operand = {.reg = register_from(reg),
                       .use = is_computed ? USE_DATA : use,
                       .read = TRUE,
                       .fixed = !x86_can_rename(reader->decoded, source->id)};

    if (operand.reg.number < 0)
        return NO_OPERAND;
    g_strlcpy(operand.label,
              use == USE_INDEX ? "index"
              : is_computed    ? "base"
                               : "address",
              sizeof operand.label);
    return add_operand(reader, &operand, reg);
}

static void describe_access(Reader *reader, const ZydisDecodedOperand *source)
{
    const ZydisDecodedOperandMem *address = &source->mem;
    Form *form = reader->form;
    int bytes = MAX(source->size / 8, 1);

    form->memory.read = (source->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    form->memory.written = (source->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    form->memory.displacement = address->disp.value;
    x86_choose_values(reader->decoded, source, reader->position, form->memory.values);
    /* Stores get neighbouring slots, so that updates do not chain, and a misaligned one keeps its
     * offset. Non-temporal stores stay in one place, or they would time the memory bus. */
    if (form->memory.written && bytes <= 64 && address->type == ZYDIS_MEMOP_TYPE_MEM &&
        !is_named(reader->decoded, "*movnt* *maskmovdqu"))
        reader->encoding->memory_stride = address->disp.value % bytes ? 64 : MAX(bytes, 8);
    if (ZydisRegisterGetClass(address->base) != ZYDIS_REGCLASS_GPR64 ||
        address->segment == ZYDIS_REGISTER_FS || address->segment == ZYDIS_REGISTER_GS)
        form->skipped = "its address needs a 64-bit base register, as in [rbx+8], and no segment";
}

static void add_memory(Reader *reader, const ZydisDecodedOperand *source)
{
    if (source->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
        describe_access(reader, source);
    int base = add_address_part(reader, source, source->mem.base, USE_BASE);
    int index = add_address_part(reader, source, source->mem.index, USE_INDEX);
    if (reader->position > 0) {
        reader->encoding->register_operand[source->id] = base;
        reader->encoding->index_operand[source->id] = index;
    }
}

static void add_flags(Reader *reader)
{
    static const struct {
        ZydisAccessedFlagsMask flag;
        const char *condition;
    } conditions[] = {{ZYDIS_CPUFLAG_CF, "c"}, {ZYDIS_CPUFLAG_ZF, "z"}, {ZYDIS_CPUFLAG_OF, "o"}};
    const ZydisAccessedFlagsMask status = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_OF |
                                          ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_PF;
    const ZydisAccessedFlags *flags = reader->decoded->instruction.cpu_flags;
    Operand operand = {.reg = {FILE_FLAGS, 0}, .fixed = TRUE, .label = "flags"};

    for (size_t i = 0; flags && i < G_N_ELEMENTS(conditions) && !operand.written; i++)
        if (flags->modified & conditions[i].flag) {
            operand.written = TRUE;
            reader->encoding->condition = conditions[i].condition;
        }
    operand.read = flags && (flags->tested & status);
    /* A shift by zero keeps the flags, so one by cl waits for them, though its result does not. */
    if (!operand.read && operand.written && is_named(reader->decoded, "shl shr sar rol ror") &&
        g_str_has_suffix(reader->form->name, ", cl")) {
        operand.read = TRUE;
        operand.use = USE_UNCHAINED;
    }
    reader->encoding->reads_flags = operand.read;
    if (operand.read || operand.written)
        form_add_operand(reader->form, &operand, FALSE);
}

/* Control and status registers that an instruction may use without our doing anything about it. */
static gboolean is_harmless(const ZydisDecodedOperand *operand)
{
    ZydisRegister reg = operand->reg.value;

    if (operand->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN)
        return FALSE;
    return ZydisRegisterGetClass(reg) == ZYDIS_REGCLASS_FLAGS || reg == ZYDIS_REGISTER_MXCSR ||
           !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
}

static void read_operand(Reader *reader, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        add_memory(reader, operand);
    } else if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
               (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK &&
                operand->reg.value == ZYDIS_REGISTER_K0)) {
        return;
    } else if (register_from(operand->reg.value).number >= 0) {
        int index = add_register(reader, operand);
        if (reader->position > 0)
            reader->encoding->register_operand[operand->id] = index;
    } else if (!is_harmless(operand)) {
        reader->form->skipped = "it uses x87, MMX or special registers" TRY_ASM;
    }
}

static void read_operands(Reader *reader)
{
    const ZydisDecodedInstruction *instruction = &reader->decoded->instruction;
    int direction = (instruction->meta.category == ZYDIS_CATEGORY_POP) -
                    (instruction->meta.category == ZYDIS_CATEGORY_PUSH);
    /* The loop itself sees to the hidden operands of a push or pop. */
    int count = direction ? instruction->operand_count_visible : instruction->operand_count;
    int position = 0;

    reader->encoding->stack_bytes = direction * instruction->operand_width / 8;
    for (int i = 0; i < ZYDIS_ENCODER_MAX_OPERANDS; i++)
        reader->encoding->register_operand[i] = reader->encoding->index_operand[i] = NO_OPERAND;
    for (int i = 0; i < count; i++) {
        position += reader->decoded->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK;
        reader->position = i < instruction->operand_count_visible ? position : 0;
        read_operand(reader, &reader->decoded->operands[i]);
    }
    add_flags(reader);
}

static const char *reason_to_skip(const Decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    const char *category = ZydisCategoryGetString(instruction->meta.category);

    if ((instruction->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) || is_one_of(category, "IO IOS*") ||
        is_named(decoded, "cli sti"))
        return "it is privileged";
    if (x86_extension_of(instruction->meta.isa_set).missing)
        return "this CPU lacks it";
    if (is_one_of(category, "*_BR CALL RET SYSCALL SYSRET INTERRUPT") || is_named(decoded, "ud?"))
        return "it transfers control" TRY_ASM;
    if (is_one_of(category, "STRINGOP") || is_named(decoded, "xlat"))
        return "its addresses change as it runs" TRY_ASM;
    if (is_one_of(category, "X87_ALU FCMOV MMX"))
        return "it uses x87, MMX or special registers" TRY_ASM;
    if (is_named(decoded, "popf* *xsave* *xrstor* wr?sbase wrpkru"))
        return "it saves or replaces the processor's state" TRY_ASM;
    return NULL;
}

Form *x86_form_new(const Decoded *decoded, gboolean as_typed)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    Form *form = g_new0(Form, 1);
    Encoding *encoding = g_new0(Encoding, 1);

    form->name = x86_form_name(decoded);
    form->group = x86_extension_of(instruction->meta.isa_set).name;
    form->encoding = encoding;
    form->skipped = reason_to_skip(decoded);
    if (form->skipped)
        return form;
    encoding->uses_avx = instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    if (make_request(decoded, &encoding->request) && can_encode(&encoding->request))
        read_operands(&(Reader){decoded, form, encoding, as_typed, 0});
    else
        form->skipped = "Zydis cannot encode it" TRY_ASM;
    x86_name_values(decoded, form->value_names);
    form->may_be_eliminated = is_named(decoded, "mov movzx movsxd lea *mov?p? *movdqa* *movdqu*") &&
                              !is_named(decoded, "*movhp? *movlp?");
    form->calibrates = is_named(decoded, "nop") || g_str_equal(form->name, "add r64, r64") ||
                       g_str_equal(form->name, "imul r64, r64");
    return form;
}

/* The assembler takes any unknown word for a symbol, and so for an absolute address. */
static gboolean has_absolute_address(const Decoded *decoded)
{
    for (int i = 0; i < decoded->instruction.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && !operand->mem.base && !operand->mem.index)
            return TRUE;
    }
    return FALSE;
}

Form *isa_parse(const char *text, GBytes *code, GError **error)
{
    gsize length;
    const guint8 *bytes = g_bytes_get_data(code, &length);
    Decoded decoded;

    if (!x86_decode(bytes, length, &decoded)) {
        Form *form = g_new(Form, 1);
        *form = (Form){.name = g_strdup(text),
                       .group = "unknown",
                       .skipped = "Zydis does not know its operands" TRY_ASM};
        return form;
    }
    if (decoded.instruction.length != length)
        bad_input(error, "'%s' is more than one instruction" TRY_ASM, text);
    else if (has_absolute_address(&decoded))
        bad_input(error, "'%s': an operand is not a register, a number or an address like [rbx+8]",
                  text);
    else
        return x86_form_new(&decoded, TRUE);
    return NULL;
}
