/* From a decoded instruction to a form: what each operand does, as Zydis knows it. */
#include "x86.h"

#include "base/error.h"

/* A form in the making. */
typedef struct {
    const Decoded *decoded;
    Form *form;
    Encoding *encoding;
    gboolean as_typed;
    int position; /* of the present operand as people count them; 0 if it is hidden */
} FormBuilder;

static gboolean is_named(const Decoded *decoded, const char *globs)
{
    return is_one_of(ZydisMnemonicGetString(decoded->instruction.mnemonic), globs);
}

static int add_operand(FormBuilder *builder, Operand *operand, ZydisRegister reg)
{
    const Register stack_pointer = x86_register_from(ZYDIS_REGISTER_RSP);

    if (operand->reg.file == FILE_VECTOR)
        builder->encoding->vector_bits = MAX(
            builder->encoding->vector_bits, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg));
    if (operand->fixed && operand->reg.file == FILE_GENERAL &&
        operand->reg.number == stack_pointer.number)
        builder->form->skipped = "it uses the stack pointer" TRY_ASM;
    int index = form_add_operand(builder->form, operand, builder->as_typed);
    return operand->fixed ? NO_OPERAND : index;
}

/* Whether a write leaves the rest of the register as it was, and so waits for it. */
static gboolean merges(const FormBuilder *builder, const ZydisDecodedOperand *operand, Register reg)
{
    if (operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE)
        return reg.file != FILE_MASK;
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_WRITE))
        return FALSE;
    /* The manuals call it undefined, but these keep their destination when the source is zero. */
    if (is_named(builder->decoded, "bsf bsr"))
        return TRUE;
    if (reg.file == FILE_GENERAL)
        return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) < 32;
    return reg.file == FILE_VECTOR && !builder->encoding->uses_avx && operand->size < 128;
}

static int add_register(FormBuilder *builder, const ZydisDecodedOperand *source)
{
    Operand operand = {.reg = x86_register_from(source->reg.value),
                       .written = (source->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0,
                       .fixed = !x86_can_rename(builder->decoded, source->id)};

    operand.read =
        (source->actions & ZYDIS_OPERAND_ACTION_MASK_READ) || merges(builder, source, operand.reg);
    x86_choose_values(builder->decoded, source, builder->position, operand.values);
    if (source->encoding == ZYDIS_OPERAND_ENCODING_MASK) {
        operand.use = USE_WRITE_MASK;
        g_strlcpy(operand.label, "mask", sizeof operand.label);
    } else if (operand.fixed) {
        g_strlcpy(operand.label, ZydisRegisterGetString(source->reg.value), sizeof operand.label);
    } else {
        g_snprintf(operand.label, sizeof operand.label, "op%d", builder->position);
    }
    /* A count of zero leaves the flags alone, which costs some cores dozens of cycles. */
    operand.keeps_value = operand.fixed && source->reg.value == ZYDIS_REGISTER_CL;
    /* A gather or scatter clears its mask as it goes. With a full one it keeps no old element. */
    if (operand.written && is_named(builder->decoded, "*gather* *scatter*")) {
        operand.read = source->id > 0;
        operand.use = source->id > 0 ? USE_UNCHAINED : USE_DATA;
    }
    return add_operand(builder, &operand, source->reg.value);
}

static int add_address_part(FormBuilder *builder, const ZydisDecodedOperand *source,
                            ZydisRegister reg, enum operand_use use)
{
    gboolean is_computed = source->mem.type == ZYDIS_MEMOP_TYPE_AGEN;
    Operand operand = {.reg = x86_register_from(reg),
                       .use = is_computed ? USE_DATA : use,
                       .read = TRUE,
                       .fixed = !x86_can_rename(builder->decoded, source->id)};

    if (operand.reg.number < 0)
        return NO_OPERAND;
    g_strlcpy(operand.label,
              use == USE_INDEX ? "index"
              : is_computed    ? "base"
                               : "address",
              sizeof operand.label);
    return add_operand(builder, &operand, reg);
}

static void describe_access(FormBuilder *builder, const ZydisDecodedOperand *source)
{
    const ZydisDecodedOperandMem *address = &source->mem;
    Form *form = builder->form;
    int bytes = MAX(source->size / 8, 1);

    form->memory.read = (source->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    form->memory.written = (source->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    form->memory.displacement = address->disp.value;
    x86_choose_values(builder->decoded, source, builder->position, form->memory.values);
    /* Stores get neighbouring slots, so that updates do not chain, and a misaligned one keeps its
     * offset. Non-temporal stores stay in one place, or they would time the memory bus. */
    if (form->memory.written && bytes <= 64 && address->type == ZYDIS_MEMOP_TYPE_MEM &&
        !is_named(builder->decoded, "*movnt* *maskmovdqu"))
        builder->encoding->memory_stride = address->disp.value % bytes ? 64 : MAX(bytes, 8);
    if (ZydisRegisterGetClass(address->base) != ZYDIS_REGCLASS_GPR64 ||
        address->segment == ZYDIS_REGISTER_FS || address->segment == ZYDIS_REGISTER_GS)
        form->skipped = "its address needs a 64-bit base register, as in [rbx+8], and no segment";
}

static void add_memory(FormBuilder *builder, const ZydisDecodedOperand *source)
{
    if (source->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
        describe_access(builder, source);
    int base = add_address_part(builder, source, source->mem.base, USE_BASE);
    int index = add_address_part(builder, source, source->mem.index, USE_INDEX);
    if (builder->position > 0) {
        builder->encoding->register_operand[source->id] = base;
        builder->encoding->index_operand[source->id] = index;
    }
}

static void add_flags(FormBuilder *builder)
{
    static const struct {
        ZydisAccessedFlagsMask flag;
        const char *condition;
    } conditions[] = {{ZYDIS_CPUFLAG_CF, "c"}, {ZYDIS_CPUFLAG_ZF, "z"}, {ZYDIS_CPUFLAG_OF, "o"}};
    const ZydisAccessedFlagsMask status = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_OF |
                                          ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_PF;
    const ZydisAccessedFlags *flags = builder->decoded->instruction.cpu_flags;
    Operand operand = {.reg = {FILE_FLAGS, 0}, .fixed = TRUE, .label = "flags"};

    for (size_t i = 0; flags && i < G_N_ELEMENTS(conditions) && !operand.written; i++)
        if (flags->modified & conditions[i].flag) {
            operand.written = TRUE;
            builder->encoding->condition = conditions[i].condition;
        }
    operand.read = flags && (flags->tested & status);
    /* A shift by zero keeps the flags, so one by cl waits for them, though its result does not. */
    if (!operand.read && operand.written && is_named(builder->decoded, "shl shr sar rol ror") &&
        g_str_has_suffix(builder->form->name, ", cl")) {
        operand.read = TRUE;
        operand.use = USE_UNCHAINED;
    }
    builder->encoding->reads_flags = operand.read;
    if (operand.read || operand.written)
        form_add_operand(builder->form, &operand, FALSE);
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

static void read_operand(FormBuilder *builder, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        add_memory(builder, operand);
    } else if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
               (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK &&
                operand->reg.value == ZYDIS_REGISTER_K0)) {
        return;
    } else if (x86_register_from(operand->reg.value).number >= 0) {
        int index = add_register(builder, operand);
        if (builder->position > 0)
            builder->encoding->register_operand[operand->id] = index;
    } else if (!is_harmless(operand)) {
        builder->form->skipped = "it uses x87, MMX or special registers" TRY_ASM;
    }
}

static void read_operands(FormBuilder *builder)
{
    const ZydisDecodedInstruction *instruction = &builder->decoded->instruction;
    int direction = (instruction->meta.category == ZYDIS_CATEGORY_POP) -
                    (instruction->meta.category == ZYDIS_CATEGORY_PUSH);
    /* The loop itself sees to the hidden operands of a push or pop. */
    int count = direction ? instruction->operand_count_visible : instruction->operand_count;
    int position = 0;

    builder->encoding->stack_bytes = direction * instruction->operand_width / 8;
    for (int i = 0; i < ZYDIS_ENCODER_MAX_OPERANDS; i++)
        builder->encoding->register_operand[i] = builder->encoding->index_operand[i] = NO_OPERAND;
    for (int i = 0; i < count; i++) {
        position += builder->decoded->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK;
        builder->position = i < instruction->operand_count_visible ? position : 0;
        read_operand(builder, &builder->decoded->operands[i]);
    }
    add_flags(builder);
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
    if (x86_make_request(decoded, &encoding->request) && x86_can_encode(&encoding->request))
        read_operands(&(FormBuilder){decoded, form, encoding, as_typed, 0});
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
