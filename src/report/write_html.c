/* The page goes into the file as JSON, and report.js draws only the part that is in view. */
#include "base/assets.h"
#include "report/writers.h"

#include <math.h>

static const char *const tone_names[] = {"", "quiet", "good", "warning", "bad"};

/* With "<" escaped as well, no name can end the script element. */
static void put_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    while (text && *text) {
        size_t plain = strcspn(text, "\"\\<\t\n");
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text == '\t' || *text == '\n')
            g_string_append(out, *text++ == '\t' ? "\\t" : "\\n");
        else if (*text)
            g_string_append_printf(out, "\\u%04x", *text++);
    }
    g_string_append(out, "\",");
}

static void put_number(GString *out, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, isfinite(number) ? g_ascii_formatd(digits, sizeof digits, "%.6g", number)
                                          : "null");
    g_string_append_c(out, ',');
}

static void open_list(GString *out)
{
    g_string_append_c(out, '[');
}

/* Every value ends in a comma, which the last of a list must lose. */
static void close_list(GString *out)
{
    if (out->str[out->len - 1] == ',')
        g_string_truncate(out, out->len - 1);
    g_string_append(out, "],");
}

/* Details repeat, so a cell holds their number in a shared list. */
struct details {
    GHashTable *numbers;
    GString *list;
};

static guint number_details(struct details *details, const char *text)
{
    guint number = text ? GPOINTER_TO_UINT(g_hash_table_lookup(details->numbers, text)) : 0;
    if (text && !number) {
        number = g_hash_table_size(details->numbers) + 1;
        g_hash_table_insert(details->numbers, (gpointer)text, GUINT_TO_POINTER(number));
        put_string(details->list, text);
    }
    return number;
}

/* "text", or [text, tone, details, value, low, high]. */
static void put_cell(GString *out, const struct cell *cell, struct details *details)
{
    if (cell->tone == TONE_PLAIN && !cell->has_bar && !cell->details) {
        put_string(out, cell->text);
        return;
    }
    open_list(out);
    put_string(out, cell->text);
    put_string(out, tone_names[cell->tone]);
    g_string_append_printf(out, "%u,", number_details(details, cell->details));
    if (cell->has_bar) {
        put_number(out, cell->value);
        put_number(out, cell->low);
        put_number(out, cell->high);
    }
    close_list(out);
}

/* [[title, type]...], [[cell...]...], side by side */
static void put_table(GString *out, const struct table *table, struct details *details)
{
    static const char *const type_names[] = {"text", "number", "note"};
    open_list(out);
    for (guint i = 0; i < table->columns->len; i++) {
        open_list(out);
        put_string(out, table_column(table, i)->title);
        put_string(out, type_names[table_column(table, i)->type]);
        close_list(out);
    }
    close_list(out);
    open_list(out);
    for (size_t row = 0; row < table_row_count(table); row++) {
        open_list(out);
        for (guint i = 0; i < table->columns->len; i++)
            put_cell(out, &table_row(table, row)[i], details);
        close_list(out);
    }
    close_list(out);
    put_number(out, table->side_by_side);
}

/* parameter, logarithmic, bottom, top, [[name, [label, position, cycles, low, high]...]...] */
static void put_chart(GString *out, const struct chart *chart)
{
    put_string(out, chart->parameter);
    put_number(out, chart->logarithmic_y);
    put_number(out, chart->bottom_cycles);
    put_number(out, chart->top_cycles);
    open_list(out);
    for (size_t i = 0; i < chart->curve_count; i++) {
        open_list(out);
        put_string(out, chart->curves[i].name);
        for (size_t j = 0; j < chart->curves[i].point_count; j++) {
            const struct point *point = &chart->curves[i].points[j];
            open_list(out);
            put_string(out, point->label);
            put_number(out, point->position);
            put_number(out, point->cycles);
            put_number(out, point->low);
            put_number(out, point->high);
            close_list(out);
        }
        close_list(out);
    }
    close_list(out);
}

/* [type, text, ...] */
static void put_block(GString *out, const struct block *block, struct details *details)
{
    static const char *const type_names[] = {"paragraph", "table", "facts", "chart", "listing"};
    open_list(out);
    put_string(out, type_names[block->type]);
    put_string(out, block->text);
    if (block->type == BLOCK_PARAGRAPH)
        put_string(out, tone_names[block->tone]);
    else if (block->type == BLOCK_LISTING)
        put_string(out, block->listing);
    else if (block->type == BLOCK_CHART)
        put_chart(out, &block->chart);
    else
        put_table(out, &block->table, details);
    close_list(out);
}

/* [blocks, details, footnotes] */
static void put_page(GString *out, const Page *page)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) list = g_string_new("[\"\",");
    open_list(out);
    open_list(out);
    for (guint i = 0; i < page->blocks->len; i++)
        put_block(out, page->blocks->pdata[i], &(struct details){numbers, list});
    close_list(out);
    close_list(g_string_append_len(out, list->str, (gssize)list->len));
    open_list(out);
    for (guint i = 0; i < page->footnotes->len; i++)
        put_string(out, page->footnotes->pdata[i]);
    close_list(out);
    close_list(out);
    g_string_truncate(out, out->len - 1);
}

void write_html(GString *out, const Page *page)
{
    g_autofree char *title = g_markup_escape_text(page->title, -1);
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>%s</title>\n<style>\n%s</style>\n"
        "<header><h1>%s</h1>\n"
        "<input id=\"search\" type=\"search\" aria-label=\"Search\" "
        "placeholder=\"Search names, variants, sets\"></header>\n"
        "<nav></nav>\n<main><noscript>This report needs JavaScript.</noscript></main>\n"
        "<footer>Written by " PACKAGE_STRING "</footer>\n"
        "<script id=\"page\" type=\"application/json\">",
        title, asset_text("src/report/report.css"), title);
    put_page(out, page);
    g_string_append_printf(out, "</script>\n<script>\n%s</script>\n</html>\n",
                           asset_text("src/report/report.js"));
}
