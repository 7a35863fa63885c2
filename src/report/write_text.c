#include "report/writers.h"

enum { GAP = 2, NOTE_INDENT = 4, NARROWEST_NOTE = 40, WIDEST_TEXT_COLUMN = 44, TITLE_WIDTH = 17 };

static const char *const tone_codes[] = {
    [TONE_QUIET] = "2", [TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "31"};
static const char bold[] = "1";

/* Spaces are owed until text follows, so that no line ends in them. */
struct terminal {
    GString *out;
    bool colour;
    int written; /* columns used on this line */
};

/* A column's place. Its cells line up at LEFT: numbers with their decimal points. */
struct column_placement {
    int start, left, right;
    GPtrArray *title_lines;
};

static int width_of(const char *text, size_t length)
{
    int width = 0;
    for (const char *c = text; c < text + length; c = g_utf8_next_char(c)) {
        gunichar character = (guchar)*c < 0x80 ? 0 : g_utf8_get_char(c);
        width += !character                         ? 1
                 : g_unichar_iszerowidth(character) ? 0
                                                    : 1 + g_unichar_iswide(character);
    }
    return width;
}

static int text_width(const char *text)
{
    return width_of(text, strlen(text));
}

static void put(struct terminal *terminal, int at, const char *text, const char *code)
{
    bool coloured = terminal->colour && code;
    if (!*text)
        return;
    for (; terminal->written < at; terminal->written++)
        g_string_append_c(terminal->out, ' ');
    if (coloured)
        g_string_append_printf(terminal->out, "\033[%sm%s\033[0m", code, text);
    else
        g_string_append(terminal->out, text);
    terminal->written += text_width(text);
}

static void end_line(struct terminal *terminal)
{
    g_string_append_c(terminal->out, '\n');
    terminal->written = 0;
}

/* Lines of at most WIDTH columns; a longer word gets a line to itself. */
static GPtrArray *wrap(const char *text, int width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        size_t length = strcspn(text, " ");
        for (int used = width_of(text, length); text[length];) {
            size_t word = 1 + strcspn(text + length + 1, " ");
            used += width_of(text + length, word);
            if (used > width)
                break;
            length += word;
        }
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length + strspn(text + length, " ");
    }
    return lines;
}

/* A unit in brackets goes below its title. */
static GPtrArray *wrap_title(const char *title, int width)
{
    const char *unit = strstr(title, " (");
    g_autofree char *name = g_strndup(title, unit ? (size_t)(unit - title) : strlen(title));
    GPtrArray *lines = wrap(name, width);
    if (unit)
        g_ptr_array_extend_and_steal(lines, wrap(unit + 1, width));
    return lines;
}

static void put_wrapped(struct terminal *terminal, int at, const char *text, const char *code)
{
    g_autoptr(GPtrArray) lines = wrap(text, TEXT_WIDTH - at);
    for (guint i = 0; i < lines->len; i++) {
        if (i > 0)
            end_line(terminal);
        put(terminal, at, lines->pdata[i], code);
    }
}

/* How far TEXT reaches to the left of where its column lines up. */
static int width_left_of_point(const struct column *column, const char *text)
{
    if (column->type != COLUMN_NUMBER)
        return 0;
    size_t length = strcspn(text, ". %");
    return g_ascii_isalpha(*text) ? 1 : width_of(text, length);
}

static void measure_column(const struct table *table, size_t index,
                           struct column_placement *placement)
{
    const struct column *column = table_column(table, index);
    for (size_t row = 0; row < table_row_count(table) && column->type != COLUMN_NOTE; row++) {
        const char *text = table_row(table, row)[index].text;
        int width = text ? text_width(text) : 0;
        /* One very long name takes a line of its own instead of widening every row. */
        if (!text || (column->type == COLUMN_TEXT && width > WIDEST_TEXT_COLUMN))
            continue;
        placement->left = MAX(placement->left, width_left_of_point(column, text));
        placement->right = MAX(placement->right, width - width_left_of_point(column, text));
    }
    placement->title_lines =
        wrap_title(column->title, MAX(placement->left + placement->right, TITLE_WIDTH));
    for (guint i = 0; i < placement->title_lines->len; i++)
        placement->right =
            MAX(placement->right, text_width(placement->title_lines->pdata[i]) - placement->left);
}

static void put_header(struct terminal *terminal, const struct table *table,
                       const struct column_placement *placements)
{
    guint height = 0;
    for (guint i = 0; i < table->columns->len; i++)
        height = MAX(height, placements[i].title_lines->len);
    for (guint remaining = height; remaining > 0; remaining--) {
        for (guint i = 0; i < table->columns->len; i++) {
            const GPtrArray *lines = placements[i].title_lines;
            const struct column *column = table_column(table, i);
            if (lines->len >= remaining && !(column->type == COLUMN_NOTE && column->omit_if_empty))
                put(terminal, placements[i].start, lines->pdata[lines->len - remaining], bold);
        }
        end_line(terminal);
    }
}

static void put_note(struct terminal *terminal, int at, const struct cell *cell)
{
    int room = TEXT_WIDTH - at;
    if (terminal->written > at - GAP || (room < NARROWEST_NOTE && text_width(cell->text) > room)) {
        end_line(terminal);
        at = NOTE_INDENT;
    }
    put_wrapped(terminal, at, cell->text, tone_codes[cell->tone]);
}

static void put_row(struct terminal *terminal, const struct table *table, const struct cell *cells,
                    const struct column_placement *placements)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const struct column *column = table_column(table, i);
        if (!cells[i].text || !*cells[i].text)
            continue;
        if (column->type == COLUMN_NOTE) {
            put_note(terminal, placements[i].start, &cells[i]);
            continue;
        }
        if (i > 0 && terminal->written > placements[i].start - GAP)
            end_line(terminal);
        put(terminal,
            placements[i].start + placements[i].left - width_left_of_point(column, cells[i].text),
            cells[i].text, tone_codes[cells[i].tone]);
    }
    end_line(terminal);
}

static void put_table(struct terminal *terminal, const struct table *table)
{
    g_autofree struct column_placement *placements =
        g_new0(struct column_placement, table->columns->len);
    int start = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        measure_column(table, i, &placements[i]);
        placements[i].start = start;
        start += placements[i].left + placements[i].right + GAP;
    }
    put_header(terminal, table, placements);
    for (size_t row = 0; row < table_row_count(table); row++)
        put_row(terminal, table, table_row(table, row), placements);
    for (guint i = 0; i < table->columns->len; i++)
        g_ptr_array_unref(placements[i].title_lines);
}

void write_text(GString *out, const Page *page, bool colour)
{
    struct terminal terminal = {out, colour, 0};
    const struct block *previous = NULL;

    for (guint i = 0; i < page->blocks->len; i++) {
        const struct block *block = page->blocks->pdata[i];
        bool is_paragraph = block->type == BLOCK_PARAGRAPH;
        if (previous && !(is_paragraph && previous->type == BLOCK_PARAGRAPH))
            end_line(&terminal);
        if (block->text) {
            put_wrapped(&terminal, 0, block->text, is_paragraph ? tone_codes[block->tone] : bold);
            end_line(&terminal);
        }
        if (block->type == BLOCK_CHART)
            write_chart(out, &block->chart);
        else if (block->type == BLOCK_LISTING)
            g_string_append_printf(out, "%s\n", block->listing);
        else if (!is_paragraph)
            put_table(&terminal, &block->table);
        previous = block;
    }
}
