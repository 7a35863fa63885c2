/* An OpenDocument spreadsheet, streamed: only the wanted sheet is kept in memory. */
#include "insn/readers.h"

#include "base/error.h"
#include "insn/sheet.h"

#include <zip.h>

enum { CONTENT_LIMIT_MIB = 128, MOST_NAMES_BYTES = 2000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

typedef struct {
    const char *wanted; /* a sheet's key, or NULL */
    GString *names;     /* of the sheets passed over */
    Sheet sheet;        /* has a reference once the wanted one has begun */
    gboolean finished;
    guint64 row_repeats, cell_repeats;
    GString *cell;
    gboolean in_paragraph, in_comment;
} Spreadsheet;

static const char *attribute(const char *name, const char **names, const char **values)
{
    for (; *names; names++, values++)
        if (g_str_equal(*names, name))
            return *values;
    return "";
}

static guint64 repeats_in(const char *name, const char **names, const char **values)
{
    guint64 repeats = g_ascii_strtoull(attribute(name, names, values), NULL, 10);
    return MAX(repeats, 1);
}

static void start_sheet(Spreadsheet *file, const char *name)
{
    g_autofree char *key = sheet_key(name);

    if (g_strcmp0(key, file->wanted) == 0)
        sheet_init(&file->sheet, name);
    else if (file->names->len < MOST_NAMES_BYTES)
        g_string_append_printf(file->names, "%s%s", file->names->len ? ", " : "", name);
}

static gboolean is_cell(const char *element)
{
    return g_str_equal(element, "table:table-cell") ||
           g_str_equal(element, "table:covered-table-cell");
}

static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                          const char **names, const char **values, gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    Spreadsheet *file = data;

    if (!file->sheet.reference) {
        if (g_str_equal(element, "table:table"))
            start_sheet(file, attribute("table:name", names, values));
    } else if (g_str_equal(element, "table:table-row")) {
        file->row_repeats = repeats_in("table:number-rows-repeated", names, values);
    } else if (is_cell(element)) {
        file->cell_repeats = repeats_in("table:number-columns-repeated", names, values);
        g_string_truncate(file->cell, 0);
    } else if (g_str_equal(element, "office:annotation")) {
        file->in_comment = TRUE;
    } else if (g_str_has_prefix(element, "text:") && !g_str_equal(element, "text:span")) {
        /* A paragraph, a line break or a run of spaces. */
        file->in_paragraph |= g_str_equal(element, "text:p");
        g_string_append_c(file->cell, ' ');
    }
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                        gpointer data, G_GNUC_UNUSED GError **error)
{
    Spreadsheet *file = data;

    if (!file->sheet.reference || file->finished)
        return;
    if (is_cell(element))
        sheet_add_cell(&file->sheet, file->cell->str, file->cell->len, file->cell_repeats);
    else if (g_str_equal(element, "text:p"))
        file->in_paragraph = FALSE;
    else if (g_str_equal(element, "office:annotation"))
        file->in_comment = FALSE;
    else if (g_str_equal(element, "table:table-row"))
        sheet_end_row(&file->sheet, file->row_repeats);
    else if (g_str_equal(element, "table:table"))
        file->finished = TRUE;
}

/* The text as shown, not the stored value: its decimals say how far a figure was rounded. */
static void add_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                     gpointer data, G_GNUC_UNUSED GError **error)
{
    Spreadsheet *file = data;

    if (file->in_paragraph && !file->in_comment && file->cell->len < REFERENCE_MAX_CELL_BYTES)
        g_string_append_len(file->cell, text, (gssize)length);
}

static gboolean parse_content(zip_file_t *content, Spreadsheet *file, GError **error)
{
    static const GMarkupParser handlers = {start_element, end_element, add_text, NULL, NULL};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&handlers, 0, file, NULL);
    char block[1 << 16];

    for (gint64 total = 0; !file->finished;) {
        zip_int64_t length = zip_fread(content, block, sizeof block);
        if (length < 0)
            return bad_input(error, "%s", zip_file_strerror(content));
        if (length == 0)
            return g_markup_parse_context_end_parse(parser, error);
        total += length;
        if (total > (gint64)CONTENT_LIMIT_MIB << 20)
            return bad_input(error, "unpacks to more than the limit of %d MiB", CONTENT_LIMIT_MIB);
        if (!g_markup_parse_context_parse(parser, block, length, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_archive(const char *path, Spreadsheet *file, GError **error)
{
    g_autoptr(zip_t) archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive)
        return bad_input(error, "a damaged or incomplete zip archive");
    g_autoptr(zip_file_t) content = zip_fopen(archive, "content.xml", 0);
    if (!content)
        return bad_input(error, "not an .ods spreadsheet; save it as one, or one sheet as CSV");
    return parse_content(content, file, error);
}

Reference *reference_from_ods(const char *path, const char *sheet, GError **error)
{
    g_autofree char *wanted = sheet ? sheet_key(sheet) : NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) cell = g_string_new(NULL);
    Spreadsheet file = {.wanted = wanted, .names = names, .cell = cell};
    Reference *reference = NULL;

    if (!read_archive(path, &file, error))
        g_prefix_error(error, "%s: ", path);
    else if (!sheet)
        bad_input(error, "%s: no sheet is known for this CPU; pick one with --sheet: %s", path,
                  names->str);
    else if (!file.sheet.reference)
        bad_input(error, "%s: no sheet '%s'; pick one with --sheet: %s", path, sheet, names->str);
    else if (file.sheet.header_width == 0)
        bad_input(error, "%s: sheet '%s' lacks " SHEET_HEADER, path, sheet);
    else
        reference = g_steal_pointer(&file.sheet.reference);
    sheet_clear(&file.sheet);
    return reference;
}
