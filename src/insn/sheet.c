#include "insn/sheet.h"

#include "insn/form.h"
#include "insn/published.h"

void sheet_init(Sheet *sheet, const char *name)
{
    *sheet = (Sheet){.reference = reference_new(name, SHEET_CREDIT, "row"),
                     .cells = g_ptr_array_new_with_free_func(g_free)};
}

void sheet_clear(Sheet *sheet)
{
    g_clear_pointer(&sheet->reference, reference_free);
    g_clear_pointer(&sheet->cells, g_ptr_array_unref);
}

char *sheet_key(const char *text)
{
    GString *key = g_string_new(NULL);
    for (; *text; text++)
        if (g_ascii_isalnum(*text))
            g_string_append_c(key, g_ascii_tolower(*text));
    return g_string_free(key, FALSE);
}

void sheet_add_cell(Sheet *sheet, const char *text, gsize length, guint64 repeats)
{
    for (; repeats > 0 && sheet->cells->len < SHEET_MAX_COLUMNS; repeats--)
        g_ptr_array_add(sheet->cells, g_strstrip(g_strndup(length ? text : "",
                                                           MIN(length, REFERENCE_MAX_CELL_BYTES))));
}

static guint used_width(const GPtrArray *cells)
{
    guint width = cells->len;
    while (width > 0 && *(char *)cells->pdata[width - 1] == '\0')
        width--;
    return width;
}

/* Headers repeat down a sheet, and their columns differ between vendors. */
static gboolean read_header(Sheet *sheet)
{
    static const char *const titles[SHEET_COLUMNS] = {"instruction instructions", "operands",
                                                      "latency*", "reciprocalthroughput*",
                                                      "*notes* comment*"};
    int columns[SHEET_COLUMNS] = {-1, -1, -1, -1, -1};

    for (int cell = (int)sheet->cells->len - 1; cell >= 0; cell--) {
        g_autofree char *key = sheet_key(sheet->cells->pdata[cell]);
        for (int column = 0; column < SHEET_COLUMNS; column++)
            if (is_one_of(key, titles[column]))
                columns[column] = cell;
    }
    for (int column = 0; column < COLUMN_NOTES; column++)
        if (columns[column] < 0)
            return FALSE;
    memcpy(sheet->columns, columns, sizeof columns);
    sheet->header_width = used_width(sheet->cells);
    return TRUE;
}

static const char *cell_in(const Sheet *sheet, enum sheet_column column)
{
    int index = sheet->columns[column];
    return index >= 0 && index < (int)sheet->cells->len ? sheet->cells->pdata[index] : "";
}

/* As when operands with commas were not quoted. Remarks may stand beyond the header; figures not.
 */
static gboolean has_shifted(const Sheet *sheet)
{
    Published unused;

    for (guint i = sheet->header_width; i < sheet->cells->len; i++)
        if (published_parse(sheet->cells->pdata[i], &unused))
            return TRUE;
    return FALSE;
}

static void read_figures(Sheet *sheet)
{
    const char *figures[] = {cell_in(sheet, COLUMN_LATENCY), cell_in(sheet, COLUMN_THROUGHPUT)};

    /* One row past the limit is kept, so that the caller can tell. */
    if ((!*figures[0] && !*figures[1]) || sheet->reference->rows->len > REFERENCE_MAX_ROWS)
        return;
    ReferenceRow *row =
        reference_add_row(sheet->reference, sheet->row_number, cell_in(sheet, COLUMN_INSTRUCTION),
                          cell_in(sheet, COLUMN_OPERANDS), figures, cell_in(sheet, COLUMN_NOTES));
    if (has_shifted(sheet))
        row->skipped = "it has figures beyond the header, so its columns may have shifted";
}

void sheet_end_row(Sheet *sheet, guint64 repeats)
{
    sheet->row_number++;
    if (used_width(sheet->cells) > 0 && !read_header(sheet) && sheet->header_width > 0)
        read_figures(sheet);
    sheet->row_number += repeats - 1;
    g_ptr_array_set_size(sheet->cells, 0);
}
