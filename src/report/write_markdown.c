#include "report/writers.h"

/* Also keeps addresses and @names from turning into links. */
static void append_escaped(GString *out, const char *text)
{
    for (const char *c = text; c && *c; c++) {
        bool inside_word = c > text && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
        bool in_address =
            (*c == ':' && c[1] == '/') || (*c == '.' && c - text >= 3 && !strncmp(c - 3, "www", 3));
        if (*c == '<' || *c == '>' || *c == '&') {
            g_string_append(out, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*[]|~$#@", *c) || (*c == '_' && !inside_word) || in_address)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
}

/* At the start of a line, "- a" and "1. a" would begin lists, and spaces a code block. */
static void write_line(GString *out, const char *prefix, const char *text)
{
    g_string_append(out, prefix);
    text += strspn(text, " ");
    size_t digits = strspn(text, "0123456789");
    if (text[digits] && strchr(digits ? ".)" : "-+=", text[digits])) {
        g_string_append_printf(out, "%.*s\\%c", (int)digits, text, text[digits]);
        text += digits + 1;
    }
    append_escaped(out, text);
    g_string_append(out, "\n\n");
}

static void write_table(GString *out, const struct table *table)
{
    guint width = table->columns->len;
    for (guint i = 0; i < width; i++) {
        append_escaped(g_string_append(out, i ? " | " : "| "), table_column(table, i)->title);
    }
    g_string_append(out, " |\n");
    for (guint i = 0; i < width; i++)
        g_string_append(out, table_column(table, i)->type == COLUMN_NUMBER ? "|--:" : "|---");
    g_string_append(out, "|\n");
    for (size_t row = 0; row < table_row_count(table); row++) {
        const struct cell *cells = table_row(table, row);
        for (guint i = 0; i < width; i++)
            append_escaped(g_string_append(out, i ? " | " : "| "), cells[i].text);
        g_string_append(out, " |\n");
    }
    g_string_append_c(out, '\n');
}

static void write_facts(GString *out, const struct table *table)
{
    const char *label = NULL;
    for (size_t row = 0; row < table_row_count(table); row++) {
        const struct cell *cells = table_row(table, row);
        label = cells[0].text ? cells[0].text : label;
        append_escaped(g_string_append(out, "- **"), label);
        append_escaped(g_string_append(out, "** "), cells[1].text);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

void write_markdown(GString *out, const Page *page)
{
    write_line(out, "## ", page->title);
    for (guint i = 0; i < page->blocks->len; i++) {
        const struct block *block = page->blocks->pdata[i];
        if (block->text)
            write_line(out, block->type == BLOCK_PARAGRAPH ? "" : "### ", block->text);
        if (block->type == BLOCK_TABLE) {
            write_table(out, &block->table);
        } else if (block->type == BLOCK_FACTS) {
            write_facts(out, &block->table);
        } else if (block->type == BLOCK_LISTING) {
            /* Indented, so that no line can close a fence. */
            g_autoptr(GString) lines = g_string_new(block->listing);
            g_string_replace(lines, "\n", "\n    ", 0);
            g_string_append_printf(out, "    %s\n\n", lines->str);
        } else if (block->type == BLOCK_CHART) {
            /* Names in a chart are indented too far to close the fence. */
            write_chart(g_string_append(out, "```text\n"), &block->chart);
            g_string_append(out, "```\n\n");
        }
    }
    g_string_truncate(out, out->len - 1);
}
