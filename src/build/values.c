#include "build/values.h"

#include "build/diagnostics.h"
#include "workload/literal.h"

enum { LONG_COLUMN = 16 };

struct cell {
    const char *text;
    int length;
    Origin origin;
};

/* What the shim tells of a cell, so that it can be checked like a literal. */
struct exact {
    latput_binary128 value, is_unsigned;
};

struct conversion {
    Values *values;
    const Cells *cells;
    const struct latput_type *type;
    char *array;
    GArray *left; /* the indices of the cells that need the compiler */
};

Values values_new(const Unit *unit, JobFile *file)
{
    return (Values){unit, file, shim_new(unit),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void values_clear(Values *values)
{
    g_clear_pointer(&values->shim, shim_free);
    g_clear_pointer(&values->columns, g_hash_table_unref);
}

static struct cell cell_at(const Cells *cells, guint index)
{
    if (cells->texts)
        return (struct cell){cells->texts[index], (int)strlen(cells->texts[index]), cells->origin};
    const Row *row = &g_array_index(cells->rows, Row, index);
    const char *text = row->values;
    for (guint i = 0; i < cells->column; i++)
        text = syntax_find(text, ",") + 1;
    text += strspn(text, " \t");
    return (struct cell){
        text, (int)(syntax_find(text, ",") - text), {cells->origin.file, row->line}};
}

static gboolean check_fit(const struct conversion *conversion, const struct cell *cell,
                          const Literal *literal, GError **error)
{
    return literal_fits(literal, conversion->type->fields) ||
           origin_error(cell->origin, error, "the type of '%s' cannot hold %.*s",
                        conversion->cells->name, MIN(cell->length, 80), cell->text);
}

static gboolean store_pointer(JobFile *file, const struct cell *cell, const void **place)
{
    g_autoptr(GString) string = literal_parse_string(cell->text, cell->length);

    if (string)
        *place = job_file_copy(file, string->str, string->len + 1);
    return string || strncmp(cell->text, "NULL", MAX(cell->length, 4)) == 0 ||
           (cell->length == 1 && *cell->text == '0');
}

/* A number goes to every lane of a vector; of anything else, to the first field, as in C. */
static gboolean store_number(const struct conversion *conversion, const Literal *literal,
                             char *place)
{
    const struct latput_type *type = conversion->type;
    gboolean stored = toolchain_is_native(conversion->values->unit->tools) ||
                      !(literal->has_long_double || type->fields->kind == LATPUT_LONG_DOUBLE);

    for (guint i = 0; stored && i < (type->form == LATPUT_LANES ? type->field_count : 1); i++)
        stored = literal_store(literal, &type->fields[i], place);
    return stored;
}

/* Some spreadsheets put every cell of a row in quotes. */
static gboolean parse_cell(const Cells *cells, const struct cell *cell, Literal *literal)
{
    int quotes = cells->rows && cell->length > 2 && *cell->text == '"' &&
                 cell->text[cell->length - 1] == '"';
    return literal_parse(cell->text + quotes, cell->length - 2 * quotes, literal);
}

static gboolean read_literals(struct conversion *conversion, GError **error)
{
    for (guint i = 0; i < conversion->cells->count; i++) {
        struct cell cell = cell_at(conversion->cells, i);
        char *place = conversion->array + (size_t)i * conversion->type->size;
        gboolean stored = FALSE;
        Literal literal;
        if (latput_is_pointer(conversion->type)) {
            stored = store_pointer(conversion->values->file, &cell, (const void **)place);
        } else if (parse_cell(conversion->cells, &cell, &literal)) {
            if (!check_fit(conversion, &cell, &literal, error))
                return FALSE;
            stored = store_number(conversion, &literal, place);
        }
        if (!stored)
            g_array_append_val(conversion->left, i);
    }
    return TRUE;
}

/* Rows on successive lines need no marker of their own. */
static void start_cell(GString *text, const struct cell *cell, guint *last_line)
{
    if (*last_line == 0 || cell->origin.line != *last_line + 1)
        diagnostics_mark(text, cell->origin);
    else
        g_string_append_c(text, '\n');
    *last_line = cell->origin.line;
}

static GBytes *compile_array(const struct conversion *conversion, const char *declared, void **link)
{
    const struct latput_type *type = conversion->type;
    g_autofree char *name = shim_type_name(type, declared);
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostics_mark(text, conversion->cells->origin);
    g_string_append_printf(text, "__typeof__(%s) const LATPUT_NAME[] = {", name);
    for (guint i = 0, line = 0; i < conversion->cells->count; i++) {
        struct cell cell = cell_at(conversion->cells, i);
        gboolean fills_lanes = type->form == LATPUT_LANES && !memchr(cell.text, '{', cell.length);
        start_cell(text, &cell, &line);
        g_string_append_printf(text, "[%u] = ", i);
        for (guint lane = 0; lane < (fills_lanes ? type->field_count : 1); lane++)
            g_string_append_printf(text, "%.*s,", cell.length, cell.text);
    }
    return shim_array(conversion->values->shim, g_string_append(text, "};")->str, link);
}

/* An address has no value before the link, so it counts as zero here. */
static gboolean check_expressions(const struct conversion *conversion, GError **error)
{
    g_autoptr(GString) text = g_string_new(
        "#define LATPUT_EXACT(...) __builtin_constant_p((__VA_ARGS__)) ? (__VA_ARGS__) : 0\n"
        "const latput_binary128 LATPUT_NAME[][2] = {");
    const GArray *left = conversion->left;

    for (guint i = 0, line = 0; i < left->len; i++) {
        struct cell cell = cell_at(conversion->cells, g_array_index(left, guint, i));
        start_cell(text, &cell, &line);
        if (*cell.text == '{')
            cell = (struct cell){"0", 1};
        g_string_append_printf(text, "{LATPUT_EXACT(%.*s), (__typeof__(%.*s))-1 > 0},", cell.length,
                               cell.text, cell.length, cell.text);
    }
    g_autoptr(GBytes) bytes =
        shim_array(conversion->values->shim, g_string_append(text, "};")->str, NULL);
    for (guint i = 0; bytes && i < MIN(left->len, g_bytes_get_size(bytes) / sizeof(struct exact));
         i++) {
        const struct exact *exact = (const struct exact *)g_bytes_get_data(bytes, NULL) + i;
        struct cell cell = cell_at(conversion->cells, g_array_index(left, guint, i));
        Literal literal = {exact->value,
                           .is_bit_pattern = exact->is_unsigned != 0 ||
                                             g_strstr_len(cell.text, cell.length, "0x")};
        if (!check_fit(conversion, &cell, &literal, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean compile(const struct conversion *conversion, const char *declared,
                        const void **array, GError **error)
{
    const Cells *cells = conversion->cells;
    size_t size = (size_t)cells->count * conversion->type->size;
    void *link = NULL;
    g_autoptr(GBytes) bytes = compile_array(conversion, declared, &link);

    if (type_is_number(conversion->type) && !check_expressions(conversion, error))
        return FALSE;
    if (bytes && g_bytes_get_size(bytes) != size)
        return origin_error(cells->origin, error, "the values do not have the type of '%s'",
                            cells->name);
    *array = link || !bytes ? link : memcpy(conversion->array, g_bytes_get_data(bytes, NULL), size);
    return TRUE;
}

gboolean values_convert(Values *values, const Cells *cells, const struct latput_type *type,
                        const char *declared, const void **array, GError **error)
{
    g_autofree char *key =
        g_strdup_printf("%p %p %u %p", (void *)cells->texts, (void *)cells->rows, cells->column,
                        (void *)job_file_type(values->file, type));
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(guint));

    if (g_hash_table_lookup_extended(values->columns, key, NULL, (void **)array) &&
        (*array || !shim_is_loaded(values->shim)))
        return TRUE;
    struct conversion conversion = {
        values, cells, type, job_file_reserve(values->file, (size_t)cells->count * type->size),
        left};
    *array = conversion.array;
    if (!read_literals(&conversion, error) ||
        (left->len > 0 && !compile(&conversion, declared, array, error)))
        return FALSE;
    if (cells->count >= LONG_COLUMN)
        g_hash_table_insert(values->columns, g_steal_pointer(&key), (void *)*array);
    return TRUE;
}

const guint32 *values_lines(Values *values, const GArray *rows)
{
    g_autofree char *key = g_strdup_printf("%p", (void *)rows);
    guint32 *lines = g_hash_table_lookup(values->columns, key);

    if (lines)
        return lines;
    lines = job_file_reserve(values->file, rows->len * sizeof *lines);
    for (guint i = 0; i < rows->len; i++)
        lines[i] = g_array_index(rows, Row, i).line;
    g_hash_table_insert(values->columns, g_steal_pointer(&key), lines);
    return lines;
}
