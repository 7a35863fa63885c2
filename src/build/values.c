#include "build/values.h"

#include "base/text.h"
#include "build/diagnostics.h"
#include "build/shim.h"
#include "workload/literal.h"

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
    Unit *unit;
    Cells cells;
    const struct latput_type *type;
    char *array;
    GPtrArray *places;      /* that point to the array */
    GPtrArray *expressions; /* that need their function, if the variable `is_constant` is 0 */
    const char *is_constant;
    GArray *left; /* the indices of the cells that need the compiler */
    const char *symbol,
        *exact_symbol; /* in the shim: of the array, and of a `struct exact` for those */
};

void values_free_conversion(gpointer any)
{
    struct conversion *conversion = any;
    g_ptr_array_unref(conversion->places);
    g_ptr_array_unref(conversion->expressions);
    g_array_unref(conversion->left);
    g_free(conversion);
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
                        conversion->cells.name, MIN(cell->length, 80), cell->text);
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
    gboolean stored = conversion->unit->tools->is_native ||
                      !(literal->has_long_double || type->fields->kind == LATPUT_LONG_DOUBLE);

    /* A struct may start with a bit-field, whose width only the compiler knows. */
    stored &= type->form != LATPUT_AGGREGATE || literal->value == 0;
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
    for (guint i = 0; i < conversion->cells.count; i++) {
        struct cell cell = cell_at(&conversion->cells, i);
        char *place = conversion->array + (size_t)i * conversion->type->size;
        gboolean stored = FALSE;
        Literal literal;
        if (latput_is_pointer(conversion->type)) {
            stored = store_pointer(conversion->unit->session->file, &cell, (const void **)place);
        } else if (parse_cell(&conversion->cells, &cell, &literal)) {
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
        diagnostics_append(text, cell->origin, " ");
    else
        g_string_append_c(text, '\n');
    *last_line = cell->origin.line;
}

static const char *define_array(const struct conversion *conversion, const char *declared)
{
    const struct latput_type *type = conversion->type;
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostics_append(text, conversion->cells.origin, "__typeof__(%s) const LATPUT_NAME[] = {",
                       shim_type_name(type, declared));
    for (guint i = 0, line = 0; i < conversion->cells.count; i++) {
        struct cell cell = cell_at(&conversion->cells, i);
        gboolean fills_lanes = type->form == LATPUT_LANES && !memchr(cell.text, '{', cell.length);
        start_cell(text, &cell, &line);
        g_string_append_printf(text, "[%u] = ", i);
        if (conversion->cells.may_vary)
            g_string_append_printf(text, "!__builtin_constant_p((%.*s)) ? 0 : ", cell.length,
                                   cell.text);
        for (guint lane = 0; lane < (fills_lanes ? type->field_count : 1); lane++)
            g_string_append_printf(text, "%.*s,", cell.length, cell.text);
    }
    return shim_define(conversion->unit, g_string_append(text, "};")->str);
}

/* An address has no value before the link, so it counts as zero here. */
static const char *define_exact(const struct conversion *conversion)
{
    g_autoptr(GString) text = g_string_new(
        "#define LATPUT_EXACT(...) __builtin_constant_p((__VA_ARGS__)) ? (__VA_ARGS__) : 0\n"
        "const latput_binary128 LATPUT_NAME[][2] = {");
    const GArray *left = conversion->left;

    for (guint i = 0, line = 0; i < left->len; i++) {
        struct cell cell = cell_at(&conversion->cells, g_array_index(left, guint, i));
        start_cell(text, &cell, &line);
        if (*cell.text == '{')
            cell = (struct cell){"0", 1};
        g_string_append_printf(text, "{LATPUT_EXACT(%.*s), (__typeof__(%.*s))-1 > 0},", cell.length,
                               cell.text, cell.length, cell.text);
    }
    return shim_define(conversion->unit, g_string_append(text, "};")->str);
}

static gboolean check_exact(const struct conversion *conversion, const Object *shim, GError **error)
{
    g_autoptr(GBytes) bytes = object_variable(shim, conversion->exact_symbol);
    const GArray *left = conversion->left;

    for (guint i = 0; i < MIN(left->len, g_bytes_get_size(bytes) / sizeof(struct exact)); i++) {
        const struct exact *exact = (const struct exact *)g_bytes_get_data(bytes, NULL) + i;
        struct cell cell = cell_at(&conversion->cells, g_array_index(left, guint, i));
        Literal literal = {exact->value,
                           .is_bit_pattern = exact->is_unsigned != 0 ||
                                             g_strstr_len(cell.text, cell.length, "0x")};
        if (!check_fit(conversion, &cell, &literal, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_array(const struct conversion *conversion, const Object *shim, GError **error)
{
    const Cells *cells = &conversion->cells;
    size_t size = (size_t)cells->count * conversion->type->size;
    g_autoptr(GBytes) bytes = object_variable(shim, conversion->symbol);

    if (conversion->exact_symbol && !check_exact(conversion, shim, error))
        return FALSE;
    if (g_bytes_get_size(bytes) != size)
        return origin_error(cells->origin, error, "the values do not have the type of '%s'",
                            cells->name);
    /* Only the linker knows addresses, so an array that holds any stays in the shim. */
    void *array = object_reference(shim, conversion->symbol)
                      ? shim_link(conversion->unit, conversion->symbol)
                      : memcpy(conversion->array, g_bytes_get_data(bytes, NULL), size);
    for (guint i = 0; i < conversion->places->len; i++)
        *(const void **)conversion->places->pdata[i] = array;
    return TRUE;
}

static struct conversion *convert(Unit *unit, const Cells *cells, const struct latput_type *type,
                                  const char *declared, const void **array, GError **error)
{
    JobFile *file = unit->session->file;
    type = job_file_type(file, type);
    const char *key = text_format("%p %p %u %p", (void *)cells->texts, (void *)cells->rows,
                                  cells->column, (void *)type);
    struct conversion *conversion = g_hash_table_lookup(unit->columns, key);

    if (!conversion) {
        conversion = g_new(struct conversion, 1);
        *conversion = (struct conversion){unit,
                                          *cells,
                                          type,
                                          job_file_reserve(file, (size_t)cells->count * type->size),
                                          g_ptr_array_new(),
                                          g_ptr_array_new(),
                                          .left = g_array_new(FALSE, FALSE, sizeof(guint))};
        g_ptr_array_add(unit->conversions, conversion);
        g_hash_table_insert(unit->columns, (char *)key, conversion);
        if (!read_literals(conversion, error))
            return NULL;
        if (conversion->left->len > 0) {
            conversion->symbol = define_array(conversion, declared);
            conversion->exact_symbol = type_is_number(type) ? define_exact(conversion) : NULL;
        }
    }
    g_ptr_array_add(conversion->places, array);
    *array = conversion->array;
    return conversion;
}

gboolean values_convert(Unit *unit, const Cells *cells, const struct latput_type *type,
                        const char *declared, const void **array, GError **error)
{
    return convert(unit, cells, type, declared, array, error) != NULL;
}

gboolean values_convert_if_constant(Unit *unit, const Cells *cells,
                                    struct latput_expression *expression, const char *symbol,
                                    GError **error)
{
    Cells own = *cells;
    g_autoptr(GString) text = g_string_new(NULL);

    own.may_vary = TRUE;
    struct conversion *conversion = convert(unit, &own, expression->source.target.type, NULL,
                                            &expression->source.values, error);
    if (!conversion)
        return FALSE;
    diagnostics_append(text, cells->origin, "const char LATPUT_NAME = __builtin_constant_p((%s));",
                       cells->texts[0]);
    conversion->is_constant = shim_define(unit, text->str);
    expression->evaluate = (void *)symbol;
    g_ptr_array_add(conversion->expressions, expression);
    return TRUE;
}

/* Until now, each has had its function's symbol in place of a link. */
static void settle_expressions(const struct conversion *conversion, const Object *shim)
{
    for (guint i = 0; i < conversion->expressions->len; i++) {
        struct latput_expression *expression = conversion->expressions->pdata[i];
        g_autoptr(GBytes) flag = object_variable(shim, conversion->is_constant);
        const gboolean is_constant =
            g_bytes_get_size(flag) == 1 && *(const char *)g_bytes_get_data(flag, NULL);

        expression->evaluate =
            is_constant ? NULL : shim_link(conversion->unit, (const char *)expression->evaluate);
        expression->stage = is_constant ? 0 : expression->stage;
    }
}

gboolean values_finish(Unit *unit, GError **error)
{
    g_autoptr(Object) shim = object_open_compiled(unit->shim_step->product, error);

    for (guint i = 0; shim && i < unit->conversions->len; i++) {
        const struct conversion *conversion = unit->conversions->pdata[i];
        settle_expressions(conversion, shim);
        if (conversion->symbol && !read_array(conversion, shim, error))
            return FALSE;
    }
    return shim != NULL;
}

const guint32 *values_lines(Unit *unit, const GArray *rows)
{
    guint32 *lines = g_hash_table_lookup(unit->columns, rows);

    if (lines)
        return lines;
    lines = job_file_reserve(unit->session->file, rows->len * sizeof *lines);
    for (guint i = 0; i < rows->len; i++)
        lines[i] = g_array_index(rows, Row, i).line;
    g_hash_table_insert(unit->columns, (GArray *)rows, lines);
    return lines;
}
