/* From an instruction's text and its line of the data file to a form. */
#include "aarch64.h"

#include "insn/values.h"

/* A form in the making. */
typedef struct {
    Form *form;
    const char *text, *roles;
    const char *address; /* where it starts in the text; NULL if there is none */
    GString *out;
    int register_count;
} FormBuilder;

static gboolean has_role(const FormBuilder *builder, const char *role)
{
    return is_one_of(role, builder->roles);
}

/* Of a register such as "d0" or "v0.4s". */
static int element_bits(const char *token)
{
    const char *size = *token == 'v' ? token + strspn(token, "v0123456789.") : token;
    return *size == 'h' ? 16 : *size == 's' ? 32 : 64;
}

static void choose_values(const FormBuilder *builder, const char *token, guint64 values[VALUE_SETS])
{
    gboolean is_divisor = strchr(token, ',') == NULL;
    int bits = element_bits(token);
    enum float_value value = has_role(builder, "fused") ? FLOAT_TINY : FLOAT_ONE;

    if (has_role(builder, "divides") || has_role(builder, "roots"))
        value = is_divisor ? FLOAT_ALMOST_ONE : FLOAT_DIVIDEND;
    values[VALUES_HARD] = values[VALUES_EASY] = 1;
    if (has_role(builder, "zero") || builder->address) {
        values[VALUES_HARD] = 0;
    } else if (has_role(builder, "integer-divides") && !is_divisor) {
        values[VALUES_HARD] = G_MAXUINT64 / 3;
    } else if (*builder->text == 'f') {
        values[VALUES_HARD] = float_pattern(value, bits);
        values[VALUES_EASY] = float_pattern(FLOAT_ONE, bits);
    }
}

static void name_values(const FormBuilder *builder, const char *names[VALUE_SETS])
{
    static const struct {
        const char *role, *hard, *easy;
    } ranges[] = {
        {"integer-divides", "0x55..5 / 1", "1 / 1"},
        {"divides", FLOAT_HARD_DIVISION, FLOAT_EASY_DIVISION},
        {"roots", FLOAT_HARD_ROOT, FLOAT_EASY_ROOT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (has_role(builder, ranges[i].role)) {
            names[VALUES_HARD] = ranges[i].hard;
            names[VALUES_EASY] = ranges[i].easy;
        }
}

static gboolean follows_comma(const char *start, const char *token)
{
    return memchr(start, ',', token - start) != NULL;
}

/* The registers of a list must be consecutive, so they keep their numbers. */
static gboolean is_in_long_list(const FormBuilder *builder, const char *token)
{
    const char *open = strchr(builder->text, '{'), *close = strchr(builder->text, '}');
    return open && open < token && token < close && follows_comma(open, close);
}

static gboolean names_one_lane(const char *token)
{
    const char *bracket = strpbrk(token, strchr(token, '}') ? "}" : ",[");
    return bracket && (*bracket == '[' || (*bracket == '}' && bracket[1] == '['));
}

static Operand operand_at(const FormBuilder *builder, const char *token, int number)
{
    Operand operand = {.reg = {strchr("xw", *token) ? FILE_GENERAL : FILE_VECTOR, number},
                       .read = TRUE,
                       .fixed = is_in_long_list(builder, token)};
    gboolean is_first = !follows_comma(builder->text, token);

    choose_values(builder, token, operand.values);
    if (builder->address && token > builder->address) {
        operand.use = follows_comma(builder->address, token) ? USE_INDEX : USE_BASE;
        g_strlcpy(operand.label, operand.use == USE_BASE ? "address" : "index",
                  sizeof operand.label);
        return operand;
    }
    if (has_role(builder, "loads") || (is_first && has_role(builder, "writes"))) {
        operand.written = TRUE;
        operand.read = names_one_lane(token);
    } else {
        operand.written = is_first && has_role(builder, "updates");
    }
    g_snprintf(operand.label, sizeof operand.label, "op%d", builder->register_count);
    return operand;
}

/* The length of the register's name at TOKEN, which follows the mnemonic; 0 if there is none. */
static size_t register_length(const char *token)
{
    size_t length = 1 + strspn(token + 1, "0123456789");

    if (!strchr("xwbhsdqv", *token) || !strchr(" \t,[{", token[-1]) ||
        g_ascii_isalpha(token[length]))
        return 0;
    return length;
}

static void read_registers(FormBuilder *builder)
{
    enum { UNNUMBERED = 100 };
    const char *c = builder->text + strcspn(builder->text, " \t");

    g_string_append_len(builder->out, builder->text, c - builder->text);
    while (*c) {
        size_t length = register_length(c);
        g_string_append_c(builder->out, *c);
        if (length > 0 && builder->register_count++ < FORM_MAX_OPERANDS - 1) {
            int number = length > 1 ? (int)g_ascii_strtoll(c + 1, NULL, 10)
                                    : UNNUMBERED + builder->register_count;
            Operand operand = operand_at(builder, c, number);
            int index = form_add_operand(builder->form, &operand, TRUE);
            g_string_append_c(builder->out, (char)(FIRST_PLACE + index));
        }
        c += MAX(length, 1);
    }
}

static void read_memory_and_flags(FormBuilder *builder)
{
    Form *form = builder->form;
    Operand flags = {.reg = {FILE_FLAGS, 0},
                     .read = has_role(builder, "tests"),
                     .written = has_role(builder, "sets"),
                     .fixed = TRUE,
                     .label = "flags"};
    const char *offset = builder->address ? strchr(builder->address, ',') : NULL;

    if (flags.read || flags.written)
        form_add_operand(form, &flags, FALSE);
    form->memory.read = has_role(builder, "loads");
    form->memory.written = has_role(builder, "stores");
    if (offset)
        form->memory.displacement = g_ascii_strtoll(offset + strspn(offset, ", #"), NULL, 0);
}

static const char *reason_to_skip(const FormBuilder *builder)
{
    if (has_role(builder, "privileged") ||
        is_one_of(builder->text, "mrs*_el1 msr*_el1* *_el2* *_el3*"))
        return "it is privileged";
    if (has_role(builder, "branch") || g_str_has_prefix(builder->text, "b."))
        return "it transfers control" TRY_ASM;
    if (has_role(builder, "unknown"))
        return "the roles of its operands are not known" TRY_ASM;
    if (form_touches_memory(builder->form) && !builder->address)
        return "its address needs a base register, as in [x1, #8]";
    if (builder->address && !g_str_equal(builder->address + strcspn(builder->address, "]"), "]"))
        return "its address changes as it runs" TRY_ASM;
    return NULL;
}

Form *aarch64_form_new(const char *text, const char *group, const char *roles)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Form *form = g_new0(Form, 1);
    FormBuilder builder = {form, text, roles, strstr(text, "[x"), out, 0};

    form->name = g_strdup(text);
    form->group = g_intern_string(group);
    read_registers(&builder);
    read_memory_and_flags(&builder);
    name_values(&builder, form->value_names);
    form->may_be_eliminated = has_role(&builder, "move");
    form->skipped = reason_to_skip(&builder);

    Encoding *encoding = g_malloc(sizeof *encoding + out->len + 1);
    encoding->roles = g_intern_string(roles);
    encoding->register_count = builder.register_count;
    memcpy(encoding->text, out->str, out->len + 1);
    form->encoding = encoding;
    return form;
}
