#include "report/page.h"

static void block_free(gpointer data)
{
    struct block *block = data;
    g_array_unref(block->table.columns);
    g_array_unref(block->table.cells);
    g_free(block);
}

Page *page_new(bool interactive)
{
    Page *page = g_new(Page, 1);
    *page = (Page){
        .pool = pool_new(),
        .title = "",
        .interactive = interactive,
        .blocks = g_ptr_array_new_with_free_func(block_free),
        .footnotes = g_ptr_array_new(),
        .footnote_marks = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return page;
}

void page_free(Page *page)
{
    g_hash_table_unref(page->footnote_marks);
    g_ptr_array_unref(page->footnotes);
    g_ptr_array_unref(page->blocks);
    pool_free(page->pool);
    g_free(page);
}

struct block *page_add(Page *page, enum block_type type, const char *text)
{
    struct block *block = g_new(struct block, 1);
    *block = (struct block){.type = type, .text = text};
    block->table.columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    block->table.cells = g_array_new(FALSE, TRUE, sizeof(struct cell));
    g_ptr_array_add(page->blocks, block);
    return block;
}

void page_add_paragraph(Page *page, enum tone tone, const char *text)
{
    page_add(page, BLOCK_PARAGRAPH, text)->tone = tone;
}

struct table *page_add_table(Page *page, const char *title, const struct column *columns)
{
    struct table *table = &page_add(page, BLOCK_TABLE, title)->table;
    for (; columns && columns->title; columns++)
        table_add_column(table, *columns);
    return table;
}

struct table *page_add_facts(Page *page, const char *title)
{
    struct table *table = &page_add(page, BLOCK_FACTS, title)->table;
    table_add_column(table, (struct column){"", COLUMN_TEXT, false});
    table_add_column(table, (struct column){"", COLUMN_NOTE, false});
    return table;
}

static const char *footnote_mark(Page *page, const char *text)
{
    const char *mark = g_hash_table_lookup(page->footnote_marks, text);
    if (!mark) {
        g_ptr_array_add(page->footnotes, (gpointer)text);
        mark = pool_printf(page->pool, "[%u]", page->footnotes->len);
        g_hash_table_insert(page->footnote_marks, (gpointer)text, (gpointer)mark);
    }
    return mark;
}

void cell_add_footnote(Page *page, struct cell *cell, const char *text)
{
    const char *separator = cell->text && g_str_has_suffix(cell->text, "]") ? "" : " ";
    if (text)
        cell->text = pool_join(page->pool, cell->text, separator, footnote_mark(page, text));
}

void page_add_footnotes(Page *page)
{
    struct table *notes = page_add_facts(page, page->interactive ? "Footnotes" : NULL);
    for (guint i = 0; i < page->footnotes->len; i++)
        table_add_fact(notes, footnote_mark(page, page->footnotes->pdata[i]),
                       page->footnotes->pdata[i]);
}

static bool is_needed(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table_row_count(table); row++) {
        const char *text = table_row(table, row)[column].text;
        if (text && *text)
            return true;
    }
    return !table_column(table, column)->omit_if_empty;
}

static void drop_empty_columns(struct table *table)
{
    guint width = table->columns->len, kept = 0;
    g_autofree bool *needed = g_new(bool, width);
    struct cell *cells = table_row(table, 0);

    for (guint column = 0; column < width; column++)
        needed[column] = is_needed(table, column);
    for (guint first = 0; first < table->cells->len; first += width)
        for (guint column = 0; column < width; column++)
            if (needed[column])
                cells[kept++] = cells[first + column];
    g_array_set_size(table->cells, kept);
    for (guint column = width; column-- > 0;)
        if (!needed[column])
            g_array_remove_index(table->columns, column);
}

void page_finish(Page *page)
{
    for (guint i = page->blocks->len; i-- > 0;) {
        struct block *block = page->blocks->pdata[i];
        if (block->table.cells->len > 0)
            drop_empty_columns(&block->table);
        else if (block->table.columns->len > 0)
            g_ptr_array_remove_index(page->blocks, i);
    }
}

void table_add_column(struct table *table, struct column column)
{
    g_array_append_val(table->columns, column);
}

struct cell *table_add_row(struct table *table)
{
    g_array_set_size(table->cells, table->cells->len + table->columns->len);
    return table_row(table, table_row_count(table) - 1);
}

void table_add_fact(struct table *table, const char *label, const char *text)
{
    struct cell *row = table_add_row(table);
    row[0] = (struct cell){.text = label, .tone = TONE_QUIET};
    row[1].text = text;
}

size_t table_row_count(const struct table *table)
{
    return table->columns->len ? table->cells->len / table->columns->len : 0;
}

struct cell *table_row(const struct table *table, size_t row)
{
    return &g_array_index(table->cells, struct cell, row * table->columns->len);
}

struct column *table_column(const struct table *table, size_t column)
{
    return &g_array_index(table->columns, struct column, column);
}
