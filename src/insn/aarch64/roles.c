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
} Reader;

static gboolean has_role(const Reader *reader, const char *role)
{
    return is_one_of(role, reader->roles);
}

/* Of a register such as "d0" or "v0.4s". */
static int element_bits(const char *token)
{
    const char *size = *token == 'v' ? token + strspn(token, "v0123456789.") : token;
    return *size == 'h' ? 16 : *size == 's' ? 32 : 64;
}

static void choose_values(const Reader *reader, const char *token, guint64 values[VALUE_SETS])
{
    gboolean is_divisor = strchr(token, ',') == NULL;
    int bits = element_bits(token);
    enum float_value value = has_role(reader, "fused") ? FLOAT_TINY : FLOAT_ONE;

    if (has_role(reader, "divides") || has_role(reader, "roots"))
        value = is_divisor ? FLOAT_ALMOST_ONE : FLOAT_DIVIDEND;
    values[VALUES_HARD] = values[VALUES_EASY] = 1;
    if (has_role(reader, "zero") || reader->address) {
        values[VALUES_HARD] = 0;
    } else if (has_role(reader, "integer-divides") && !is_divisor) {
        values[VALUES_HARD] = G_MAXUINT64 / 3;
    } else if (*reader->text == 'f') {
        values[VALUES_HARD] = float_pattern(value, bits);
        values[VALUES_EASY] = float_pattern(FLOAT_ONE, bits);
    }
}

static void name_values(const Reader *reader, const char *names[VALUE_SETS])
{
    static const struct {
        const char *role, *hard, *easy;
    } ranges[] = {
        {"integer-divides", "0x55..5 / 1", "1 / 1"},
        {"divides", FLOAT_HARD_DIVISION, FLOAT_EASY_DIVISION},
        {"roots", FLOAT_HARD_ROOT, FLOAT_EASY_ROOT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (has_role(reader, ranges[i].role)) {
            names[VALUES_HARD] = ranges[i].hard;
            names[VALUES_EASY] = ranges[i].easy;
        }
}

static gboolean follows_comma(const char *start, const char *token)
{
    return memchr(start, ',', token - start) != NULL;
}

/* The registers of a list must be consecutive, so they keep their numbers. */
static gboolean is_in_long_list(const Reader *reader, const char *token)
{
    const char *open = strchr(reader->text, '{'), *close = strchr(reader->text, '}');
    return open && open < token && token < close && follows_comma(open, close);
}

static gboolean names_one_lane(const char *token)
{
    const char *bracket = strpbrk(token, strchr(token, '}') ? "}" : ",[");
    return bracket && (*bracket == '[' || (*bracket == '}' && bracket[1] == '['));
}

static Operand operand_at(const Reader *reader, const char *token, int number)
{
    Operand operand = {.reg = {strchr("xw", *token) ? FILE_GENERAL : FILE_VECTOR, number},
                       .read = TRUE,
                       .fixed = is_in_long_list(reader, token)};
    gboolean is_first = !follows_comma(reader->text, token);

    choose_values(reader, token, operand.values);
    if (reader->address && token > reader->address) {
        operand.use = follows_comma(reader->address, token) ? USE_INDEX : USE_BASE;
        g_strlcpy(operand.label, operand.use == USE_BASE ? "address" : "index",
                  sizeof operand.label);
        return operand;
    }
    if (has_role(reader, "loads") || (is_first && has_role(reader, "writes"))) {
        operand.written = TRUE;
        operand.read = names_one_lane(token);
    } else {
        operand.written = is_first && has_role(reader, "updates");
    }
    g_snprintf(operand.label, sizeof operand.label, "op%d", reader->register_count);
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

static void read_registers(Reader *reader)
{
    enum { UNNUMBERED = 100 };
    const char *c = reader->text + strcspn(reader->text, " \t");

    g_string_append_len(reader->out, reader->text, c - reader->text);
    while (*c) {
        size_t length = register_length(c);
        g_string_append_c(reader->out, *c);
        if (length > 0 && reader->register_count++ < FORM_MAX_OPERANDS - 1) {
            int number = length > 1 ? (int)g_ascii_strtoll(c + 1, NULL, 10)
                                    : UNNUMBERED + reader->register_count;
            Operand operand = operand_at(reader, c, number);
            int index = form_add_operand(reader->form, &operand, TRUE);
            g_string_append_c(reader->out, (char)(FIRST_PLACE + index));
        }
        c += MAX(length, 1);
    }
}

static void read_memory_and_flags(Reader *reader)
{
    Form *form = reader->form;
    Operand flags = {.reg = {FILE_FLAGS, 0},
                     .read = has_role(reader, "tests"),
                     .written = has_role(reader, "sets"),
                     .fixed = TRUE,
                     .label = "flags"};
    const char *offset = reader->address ? strchr(reader->address, ',') : NULL;

    if (flags.read || flags.written)
        form_add_operand(form, &flags, FALSE);
    form->memory.read = has_role(reader, "loads");
    form->memory.written = has_role(reader, "stores");
    if (offset)
        form->memory.displacement = g_ascii_strtoll(offset + strspn(offset, ", #"), NULL, 0);
}

static const char *reason_to_skip(const Reader *reader)
{
    if (has_role(reader, "privileged") ||
        is_one_of(reader->text, "mrs*_el1 msr*_el1* *_el2* *_el3*"))
        return "it is privileged";
    if (has_role(reader, "branch") || g_str_has_prefix(reader->text, "b."))
        return "it transfers control" TRY_ASM;
    if (has_role(reader, "unknown"))
        return "the roles of its operands are not known" TRY_ASM;
    if (form_touches_memory(reader->form) && !reader->address)
        return "its address needs a base register, as in [x1, #8]";
    if (reader->address && !g_str_equal(reader->address + strcspn(reader->address, "]"), "]"))
        return "its address changes as it runs" TRY_ASM;
    return NULL;
}

Form *aarch64_form_new(const char *text, const char *group, const char *roles)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Form *form = g_new0(Form, 1);
    Reader reader = {form, text, roles, strstr(text, "[x"), out, 0};

    form->name = g_strdup(text);
    form->group = g_intern_string(group);
    read_registers(&reader);
    read_memory_and_flags(&reader);
    name_values(&reader, form->value_names);
    form->may_be_eliminated = has_role(&reader, "move");
    form->skipped = reason_to_skip(&reader);

    Encoding *encoding = g_malloc(sizeof *encoding + out->len + 1);
    encoding->roles = g_intern_string(roles);
    encoding->register_count = reader.register_count;
    memcpy(encoding->text, out->str, out->len + 1);
    form->encoding = encoding;
    return form;
}
