/* The forms of workloads/instructions/aarch64.txt, which also lends its roles to typed ones. */
#include "aarch64.h"

#include "base/assets.h"
#include "base/error.h"

typedef struct {
    GPtrArray *forms;
    char *group;
    char **variables['Z' - 'A' + 1];
} Catalogue;

/* OPERANDS with each variable at its STEP-th value; NULL when the steps are used up. */
static char *substitute(const Catalogue *catalogue, const char *operands, guint step)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint steps = 1;

    for (const char *c = operands; *c; c++) {
        char **values = g_ascii_isupper(*c) ? catalogue->variables[*c - 'A'] : NULL;
        if (values)
            steps = g_strv_length(values);
        if (values && step < steps)
            g_string_append(text, values[step]);
        else
            g_string_append_c(text, *c);
    }
    return step < steps ? g_strdup(text->str) : NULL;
}

static void add_forms(Catalogue *catalogue, const char *mnemonic, const char *roles,
                      const char *operands)
{
    for (guint step = 0;; step++) {
        g_autofree char *list = substitute(catalogue, operands, step);
        if (!list)
            return;
        g_autofree char *text = g_strchomp(g_strconcat(mnemonic, " ", list, NULL));
        Form *form = aarch64_form_new(text, catalogue->group, roles);
        form->listed = TRUE;
        g_ptr_array_add(catalogue->forms, form);
    }
}

static void read_line(Catalogue *catalogue, const char *line)
{
    if (*line == '[') {
        g_free(catalogue->group);
        catalogue->group = g_strndup(line + 1, strlen(line) - 2);
    } else if (g_ascii_isupper(*line)) {
        g_strfreev(catalogue->variables[*line - 'A']);
        catalogue->variables[*line - 'A'] = g_strsplit(line + strlen("X = "), " ", -1);
    } else if (g_ascii_islower(*line)) {
        g_auto(GStrv) fields = g_strsplit(line, "|", -1);
        g_auto(GStrv) mnemonics = g_strsplit(g_strstrip(fields[0]), " ", -1);
        for (char **mnemonic = mnemonics; *mnemonic; mnemonic++)
            for (char **operands = fields + 2; *operands; operands++)
                add_forms(catalogue, *mnemonic, g_strstrip(fields[1]), g_strstrip(*operands));
    }
}

GPtrArray *isa_catalogue(void)
{
    g_auto(GStrv) lines = g_strsplit(asset_text("workloads/instructions/aarch64.txt"), "\n", -1);
    Catalogue catalogue = {.forms = g_ptr_array_new_with_free_func((GDestroyNotify)form_free)};

    for (char **line = lines; *line; line++)
        read_line(&catalogue, *line);
    g_free(catalogue.group);
    for (size_t i = 0; i < G_N_ELEMENTS(catalogue.variables); i++)
        g_strfreev(catalogue.variables[i]);
    return catalogue.forms;
}

/* 0 unless the mnemonics are the same. */
static int similarity(const Form *typed, const Form *known)
{
    const Encoding *one = typed->encoding, *other = known->encoding;
    size_t length = strcspn(typed->name, " ");

    if (length != strcspn(known->name, " ") || strncmp(typed->name, known->name, length) != 0)
        return 0;
    return 1 + 2 * (one->register_count == other->register_count) +
           (strncmp(typed->name, known->name, length + 2) == 0);
}

static const Form *most_alike(const GPtrArray *catalogue, const Form *typed)
{
    const Form *best = typed;
    int best_likeness = 0;

    for (guint i = 0; i < catalogue->len; i++)
        if (similarity(typed, catalogue->pdata[i]) > best_likeness) {
            best = catalogue->pdata[i];
            best_likeness = similarity(typed, best);
        }
    return best;
}

/* In lower case, without a comment, and with an ordinary base register in place of sp. */
static char *plain_text(const char *text)
{
    static const char *const edits[][2] = {
        {"//.*|;|/\\*.*?\\*/", ""}, {"\\s+", " "},       {"\\[ ", "["},
        {"\\[sp\\b", "[x31"},       {"\\bfp\\b", "x29"}, {"\\blr\\b", "x30"}};
    char *plain = g_ascii_strdown(text, -1);

    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(edits[i][0], 0, 0, NULL);
        g_autofree char *before = plain;
        plain = g_regex_replace_literal(pattern, before, -1, 0, edits[i][1], 0, NULL);
    }
    return g_strstrip(plain);
}

Form *isa_parse(const char *text, GBytes *code, GError **error)
{
    if (g_bytes_get_size(code) != 4) {
        bad_input(error, "'%s' is more than one instruction" TRY_ASM, text);
        return NULL;
    }
    g_autofree char *plain = plain_text(text);
    g_autoptr(GPtrArray) catalogue = isa_catalogue();
    g_autoptr(Form) unknown = aarch64_form_new(plain, "unknown", "unknown");
    const Form *model = most_alike(catalogue, unknown);
    Form *form = aarch64_form_new(plain, model->group, ((Encoding *)model->encoding)->roles);

    if (g_regex_match_simple("\\b([zp]\\d+|w?sp)\\b|- ?v\\d", plain, 0, 0))
        form->skipped = "it uses sp, SVE registers or a range of registers" TRY_ASM;
    return form;
}
