/* One sheet, saved as CSV by any spreadsheet program in any locale. */
#include "insn/readers.h"

#include "base/error.h"
#include "insn/sheet.h"

#include <csv.h>

static void end_cell(void *text, size_t length, void *sheet)
{
    sheet_add_cell(sheet, text, length, 1);
}

static void end_row(G_GNUC_UNUSED int terminator, void *sheet)
{
    sheet_end_row(sheet, 1);
}

/* Returns whether the quotes were in order. */
static gboolean parse(const char *text, char delimiter, Sheet *sheet)
{
    struct csv_parser parser;
    size_t length = strlen(text);

    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, delimiter);
    gboolean complete = csv_parse(&parser, text, length, end_cell, end_row, sheet) == length &&
                        csv_fini(&parser, end_cell, end_row, sheet) == 0;
    csv_free(&parser);
    return complete;
}

Reference *reference_from_csv(const char *path, const char *text, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);

    /* The delimiter is the one with which a header appears. */
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        g_auto(Sheet) sheet;
        sheet_init(&sheet, name);
        gboolean complete = parse(text, *delimiter, &sheet);
        if (sheet.header_width == 0)
            continue;
        if (complete)
            return g_steal_pointer(&sheet.reference);
        bad_input(error, "%s: row %u: a quotation mark is out of place or never closed", path,
                  sheet.row_number + 1);
        return NULL;
    }
    bad_input(error, "%s: not an .ods spreadsheet, an InstLatx64 dump, or CSV with " SHEET_HEADER,
              path);
    return NULL;
}
