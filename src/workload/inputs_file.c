#include "workload/inputs_file.h"

#include "base/text.h"
#include "workload/values_file.h"

enum { MAX_VARIANTS = 1000, MAX_CHECKS = 32 };

struct parser {
    Workload *workload;
    Origin origin;
    Variant *variant; /* NULL before the first `name` */
    const char *result;
    guint rows;
};

enum directive {
    NAME,
    ARGS,
    PROTO,
    RET,
    INCLUDES,
    SOURCES,
    INIT,
    PER,
    ARG,
    RESULT,
    RESET,
    RESET_EVERY,
    FEED,
    RAW_ROUNDS,
    CHECK,
    AFTER,
    TOLERANCE,
    ABS_TOLERANCE,
    NO_CHECK,
    EXHAUSTIVE
};

static const char *const directive_names[] = {
    "name",     "args",       "proto", "ret",    "includes",  "include-sources",
    "init",     "per",        "arg",   "result", "reset",     "reset-every",
    "feed",     "raw-rounds", "check", "after",  "tolerance", "abs-tolerance",
    "no-check", "exhaustive", NULL};

static gboolean has_no_signature_yet(struct parser *parser, GError **error)
{
    const Prototype *earlier = parser->workload->prototype;
    return !earlier ||
           origin_error(parser->origin, error, "line %u has given the arguments already",
                        earlier->origin.line);
}

static gboolean read_args(struct parser *parser, const char *value, GError **error)
{
    Workload *workload = parser->workload;
    g_auto(GStrv) types = g_strsplit(g_str_equal(value, "void") ? "" : value, ":", -1);

    workload->header_may_declare = TRUE;
    workload->prototype = prototype_new(workload->name, parser->origin);
    for (char **type = types; *type; type++) {
        if (syntax_find(*type, ",;") != *type + strlen(*type))
            return origin_error(parser->origin, error,
                                "put colons between the types, as in double:int");
        if (!prototype_add(workload->prototype, g_strstrip(*type), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_files(GArray *phrases, const char *list, Origin origin, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        Phrase phrase = {text_intern(g_strstrip(g_strdelimit(*name, "<>\"", ' '))), origin};
        g_array_append_val(phrases, phrase);
        if (!*phrase.text)
            return origin_error(origin, error, "a file's name is missing");
    }
    return TRUE;
}

static gboolean set_phrase(Phrase *phrase, const char *text, Origin origin, GError **error)
{
    *phrase = (Phrase){text_intern(text), origin};
    return *text || origin_error(origin, error, "a value is missing after the colon");
}

static gboolean set_flag(gboolean *flag, enum directive directive, const char *value, Origin origin,
                         GError **error)
{
    *flag = g_ascii_strcasecmp(value, "yes") == 0;
    return *flag || g_ascii_strcasecmp(value, "no") == 0 ||
           origin_error(origin, error, "`%s` is 'yes' or 'no', not '%s'",
                        directive_names[directive], value);
}

/* A function's name alone is a call of it. */
static const char *as_statement(const char *text)
{
    return syntax_is_identifier(text) ? text_format("%s()", text) : text;
}

static gboolean read_arg(struct parser *parser, const char *value, GError **error)
{
    g_autoptr(Spec) spec = spec_parse(value, parser->origin, parser->workload->folder, error);
    if (spec)
        specs_put(parser->variant ? parser->variant->specs : parser->workload->specs, spec);
    return spec != NULL;
}

static gboolean obey(struct parser *parser, enum directive directive, const char *value,
                     GError **error)
{
    Workload *workload = parser->workload;
    const Origin origin = parser->origin;

    switch (directive) {
    case NAME:
        parser->variant = variant_named(workload->variants, value);
        return workload->variants->len <= MAX_VARIANTS ||
               origin_error(origin, error, "more variants than the limit of %d", MAX_VARIANTS);
    case CHECK:
        parser->variant = variant_named(workload->contract, value);
        return workload->contract->len <= MAX_CHECKS ||
               origin_error(origin, error, "more checks than the limit of %d", MAX_CHECKS);
    case ARGS:
        return has_no_signature_yet(parser, error) && read_args(parser, value, error);
    case PROTO:
        return has_no_signature_yet(parser, error) &&
               (workload->prototype = prototype_parse(value, origin, error));
    case RET:
        parser->result = value;
        return TRUE;
    case INCLUDES:
        return add_files(workload->includes, value, origin, error);
    case SOURCES:
        return add_files(workload->sources, value, origin, error);
    case INIT:
        return set_phrase(&workload->init[FROM_FILE], as_statement(value), origin, error);
    case RESET:
        return set_phrase(&workload->reset[FROM_FILE], as_statement(value), origin, error);
    case RESET_EVERY:
        return set_phrase(&workload->reset_every, value, origin, error);
    case PER:
        return set_phrase(&workload->per, value, origin, error);
    case FEED:
        g_array_set_size(workload->feeds, workload->feeds->len + 1);
        return set_phrase(&g_array_index(workload->feeds, Phrase, workload->feeds->len - 1), value,
                          origin, error);
    case ARG:
        return read_arg(parser, value, error);
    case RESULT:
        workload->only_sign_counts = g_ascii_strcasecmp(value, "sign") == 0;
        return workload->only_sign_counts ||
               origin_error(origin, error, "`result` can only be 'sign', not '%s'", value);
    case AFTER:
        return set_phrase(&workload->after[FROM_FILE], as_statement(value), origin, error);
    case TOLERANCE:
        return set_phrase(&workload->tolerance, value, origin, error);
    case ABS_TOLERANCE:
        return set_phrase(&workload->absolute_tolerance, value, origin, error);
    case RAW_ROUNDS:
        return set_flag(&workload->keeps_raw_rounds, directive, value, origin, error);
    case NO_CHECK:
        return set_flag(&workload->skips_checks, directive, value, origin, error);
    case EXHAUSTIVE:
        return set_flag(&workload->is_exhaustive, directive, value, origin, error);
    }
    g_assert_not_reached();
}

static gboolean parse_directive(struct parser *parser, char *text, GError **error)
{
    char *value = strchr(text, ':');

    if (value)
        *value++ = '\0';
    g_strstrip(text);
    for (size_t i = 0; value && directive_names[i]; i++)
        if (g_ascii_strcasecmp(text, directive_names[i]) == 0)
            return obey(parser, i, g_strstrip(value), error);
    /* A rule of #s, or a remark. */
    if (*text == '#' || (!value && !*text))
        return TRUE;
    if (!value)
        return origin_error(parser->origin, error,
                            "a directive needs a colon, as in '## name: x'; "
                            "a comment starts with one #");
    g_autofree char *hint = text_suggest(text, directive_names);
    return origin_error(parser->origin, error, "no directive '%.40s'%s", text, hint);
}

static gboolean parse_row(struct parser *parser, char *text, GError **error)
{
    const char *comment = syntax_find(text, "#");

    if (!comment)
        return origin_error(parser->origin, error, "brackets or quotes do not match");
    if (syntax_is_cell_error(comment))
        return origin_error(parser->origin, error, "'%.10s' is not a value", comment);
    /* A trailing comma is C, and what spreadsheets pad short or empty rows with. */
    char *end = text + (comment - text);
    while (end > text && strchr(" \t,;", end[-1]))
        end--;
    *end = '\0';
    if (!*text)
        return TRUE;
    if (++parser->rows > MAX_ROWS)
        return origin_error(parser->origin, error, "more rows than the limit of %d", MAX_ROWS);
    Variant *variant =
        parser->variant ? parser->variant : variant_named(parser->workload->variants, "");
    g_array_append_val(variant->rows, ((Row){text, parser->origin.line}));
    return TRUE;
}

/* A row from a spreadsheet: with no comma in it, semicolons or tabs can only be separators. */
static void adopt_commas(char *values)
{
    const char *separators = *syntax_find(values, ";") ? ";" : "\t";

    if (*syntax_find(values, ","))
        return;
    for (char *c = values; *(c += syntax_find(c, separators) - c); c += strspn(c, " \t"))
        *c++ = ',';
}

/* C would take a missing value for zero. */
static gboolean check_columns(const Workload *workload, const Variant *variant, GError **error)
{
    guint columns = 0;

    for (guint i = 0; i < workload->prototype->parameters->len; i++)
        columns +=
            workload_is_column(workload, variant, prototype_parameter(workload->prototype, i));
    for (guint i = 0; i < variant->rows->len; i++) {
        const Row *row = &g_array_index(variant->rows, Row, i);
        guint values = 1;
        if (columns > 1)
            adopt_commas(row->values);
        for (const char *c = syntax_find(row->values, ","); *c; c = syntax_find(c + 1, ","))
            values++;
        if (values != columns)
            return origin_error(
                origin_new(workload->file, row->line), error,
                "'%.60s' has %u value%s between commas, but the function takes %u%s", row->values,
                values, values == 1 ? "" : "s", columns,
                columns ? "" : " (is '## args:' missing?)");
    }
    return TRUE;
}

static gboolean has_inputs(const Variant *variant)
{
    return variant->rows->len > 0 || variant->specs->len > 0;
}

/* As in glibc, text above the first directive would be a row. Several words there are a title. */
static void drop_title(Workload *workload, guint first_directive_line)
{
    Variant *variant = workload->variants->len ? workload->variants->pdata[0] : NULL;

    while (variant && variant->rows->len > 0) {
        const Row *row = &g_array_index(variant->rows, Row, 0);
        if (row->line > first_directive_line ||
            !g_regex_match_simple("^[A-Za-z]+ +\\w[^(]*$", row->values, G_REGEX_RAW, 0))
            break;
        g_array_remove_index(variant->rows, 0);
    }
}

static gboolean finish(struct parser *parser, GError **error)
{
    Workload *workload = parser->workload;
    Origin file = origin_new(workload->file, 0);

    if (!workload->prototype && !parser->result && workload->includes->len == 0 &&
        workload->sources->len == 0)
        return origin_error(file, error,
                            "not an inputs file: it has no '## args:' or '## proto:' line");
    if (!workload->prototype) {
        workload->prototype = prototype_new(workload->name, file);
        workload->header_may_declare = TRUE;
    }
    if (!syntax_is_identifier(workload->prototype->name))
        return origin_error(file, error,
                            "name the file FUNCTION-inputs, or give it a '## proto:' line");
    if (parser->result && workload->header_may_declare)
        prototype_set_result(workload->prototype, parser->result);
    for (guint i = workload->variants->len; i-- > 0;)
        if (!has_inputs(workload->variants->pdata[i]) &&
            (parser->rows > 0 || workload->header_may_declare))
            g_ptr_array_remove_index(workload->variants, i);
    if (workload->variants->len == 0)
        variant_named(workload->variants, "");
    for (guint i = 0; i < workload->variants->len; i++)
        if (!check_columns(workload, workload->variants->pdata[i], error))
            return FALSE;
    for (guint i = 0; i < workload->contract->len; i++)
        if (!check_columns(workload, workload->contract->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean inputs_file_parse(Workload *workload, GError **error)
{
    struct parser parser = {workload, .origin = origin_new(workload->file, 0)};
    char *rest = workload->text;
    guint first_directive_line = 0;

    for (char *line; (line = strsep(&rest, "\n"));) {
        parser.origin.line++;
        line += strspn(line, " \t\f");
        gboolean is_directive = g_str_has_prefix(line, "##");
        if (is_directive && !first_directive_line)
            first_directive_line = parser.origin.line;
        if (!(is_directive ? parse_directive(&parser, line + 2, error)
                           : parse_row(&parser, line, error)))
            return FALSE;
    }
    drop_title(workload, first_directive_line);
    return finish(&parser, error);
}
