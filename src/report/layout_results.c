#include "report/describe.h"
#include "report/layout.h"

#include <math.h>

static const struct {
    const char *title, *subject, *unit;
} kinds[KINDS] = {
    [KIND_FUNCTION] = {"Functions", "function", "cycles per call"},
    [KIND_INSTRUCTION] = {"Instructions", "instruction", "cycles"},
    [KIND_SNIPPET] = {"Snippets", "snippet", "cycles per pass"},
};

enum { NAME, VARIANT, GROUP, IDENTITY_COLUMNS };

static struct table *add_table(Page *page, const char *title, enum kind kind)
{
    return page_add_table(page, title,
                          (struct column[]){{kinds[kind].subject, COLUMN_TEXT, false},
                                            {"variant", COLUMN_TEXT, true},
                                            {"set", COLUMN_TEXT, true},
                                            {0}});
}

/* Returns the cells that follow the result's identity. */
static struct cell *add_row(Page *page, struct table *table, const struct result *result)
{
    struct cell *row = table_add_row(table);
    row[NAME].text = result->name;
    row[VARIANT].text = pool_join(page->pool, *result->variant ? result->variant : NULL, " ",
                                  result->parameter_count ? result->parameters_text : NULL);
    if (result->kind == KIND_INSTRUCTION || page->interactive)
        row[GROUP] = (struct cell){.text = result->group, .tone = TONE_QUIET};
    return row + IDENTITY_COLUMNS;
}

static void add_number_column(struct table *table, const char *title)
{
    table_add_column(table, (struct column){title, COLUMN_NUMBER, true});
}

/* Paths are worth a long table's room only if one differs from the latency shown. */
static bool paths_differ(const struct result *result)
{
    const struct figure *latency = result->figures[LATENCY];
    for (size_t i = 0; i < result->path_count; i++)
        if (!latency || result->paths[i].round_trip ||
            fabs(result->paths[i].cycles - latency->cycles) > 0.1 + 0.02 * latency->cycles)
            return true;
    return false;
}

static struct cell notes_cell(Page *page, const struct result *result, bool with_every_path)
{
    Pool *pool = page->pool;
    struct cell cell = remarks_cell(pool, result);
    if (with_every_path || paths_differ(result))
        cell.text = pool_join(pool, cell.text, "; ", describe_paths(pool, result));
    cell.text = pool_join(pool, cell.text, "; ", describe_ranges(pool, result));
    cell.text = pool_join(pool, cell.text, "; ", describe_metrics(pool, result));
    cell_add_footnote(page, &cell, result->notes);
    return cell;
}

/* The unit that all of the results with a cost per unit share, or NULL. */
static const char *common_unit(const GPtrArray *rows)
{
    const char *unit = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const char *own = ((const struct grid_row *)rows->pdata[i])->first->unit;
        if (own && unit && !g_str_equal(own, unit))
            return NULL;
        unit = own ? own : unit;
    }
    return unit;
}

static const char *per_unit_text(Pool *pool, const struct result *result, bool names_unit)
{
    const struct figure *figure = result->figures[THROUGHPUT];
    if (!figure || isnan(figure->cycles_per_unit))
        return NULL;
    return pool_printf(pool, "%s%.*f%s%s", figure_is_upper_bound(figure) ? "≤" : "",
                       figure->cycles_per_unit < 0.1 ? 4 : 3, figure->cycles_per_unit,
                       names_unit && result->unit ? "/" : "",
                       names_unit && result->unit ? result->unit : "");
}

static const char *rate_text(Pool *pool, double per_second)
{
    static const char *const prefixes[] = {"", " k", " M", " G"};
    size_t prefix = 0;
    if (isnan(per_second))
        return NULL;
    for (; per_second >= 999.5 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
        per_second /= 1000;
    return pool_printf(pool, "%.*f%s", (per_second < 9.995) + (per_second < 99.95), per_second,
                       prefixes[prefix]);
}

static void add_one_source(Page *page, const GPtrArray *rows, enum kind kind)
{
    enum { FEW_ROWS = 24 };
    static const char *const titles[LOOPS] = {"latency (cycles)", "recip. throughput (cycles)"};
    Pool *pool = page->pool;
    const char *unit = common_unit(rows);
    int loops = kind == KIND_SNIPPET ? 1 : LOOPS;
    struct table *table = add_table(page, page->interactive ? kinds[kind].title : NULL, kind);

    for (int loop = 0; loop < loops; loop++) {
        add_number_column(table, kind == KIND_SNIPPET ? kinds[kind].unit : titles[loop]);
        add_number_column(table, "ns");
    }
    add_number_column(table, "calls/s");
    add_number_column(table, pool_printf(pool, "cycles per %s", unit ? unit : "unit"));
    table_add_column(table, (struct column){"notes", COLUMN_NOTE, true});

    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = ((const struct grid_row *)rows->pdata[i])->first;
        struct cell *first = add_row(page, table, result), *cell = first;
        bool has_times = !result->error && (kind != KIND_INSTRUCTION || rows->len <= FEW_ROWS);
        for (int loop = 0; loop < loops; loop++, cell += 2) {
            cell[0] = loop_cell(page, result, loop);
            if (result->figures[loop] && has_times)
                cell[1].text = describe_number(pool, result->figures[loop]->ns);
        }
        if (kind == KIND_FUNCTION && has_times)
            cell[0].text = rate_text(pool, result->calls_per_second[THROUGHPUT]);
        cell[1].text = result->error ? NULL : per_unit_text(pool, result, !unit);
        cell[2] = notes_cell(page, result, rows->len <= FEW_ROWS);
        if (page->interactive)
            first->details = describe_details(pool, result);
    }
}

/* Remarks and differing inputs become footnotes, as a row has no room for each source's. */
static struct cell source_cell(Page *page, const struct grid_row *row, size_t source,
                               enum loop loop)
{
    Pool *pool = page->pool;
    const struct result *result = row->results[source];
    if (!result)
        return (struct cell){0};

    struct cell cell = loop_cell(page, result, loop);
    const char *remarks =
        pool_join(pool, remarks_cell(pool, result).text, "; ", describe_ranges(pool, result));
    cell_add_footnote(page, &cell, pool_join(pool, remarks, "; ", describe_metrics(pool, result)));
    cell_add_footnote(page, &cell, result->notes);
    if (cell.has_bar && row->first->inputs_key && result->inputs_key &&
        !g_str_equal(row->first->inputs_key, result->inputs_key)) {
        cell.tone = TONE_WARNING;
        cell_add_footnote(page, &cell, "Measured on other inputs than the row's first figure.");
    }
    if (loop == LATENCY && results_chained_differently(row->first, result)) {
        cell.tone = TONE_WARNING;
        cell_add_footnote(page, &cell, "Chained differently from the row's first figure.");
    }
    return cell;
}

static void add_side_by_side(Page *page, const Grid *grid, const GPtrArray *rows, enum kind kind)
{
    struct table *tables[LOOPS];
    int loops = kind == KIND_SNIPPET ? 1 : LOOPS;

    for (int loop = 0; loop < loops; loop++) {
        const char *what =
            pool_join(page->pool, loops > 1 ? loop_titles[loop] : NULL, ", ", kinds[kind].unit);
        tables[loop] = add_table(page, pool_join(page->pool, kinds[kind].title, ": ", what), kind);
        tables[loop]->side_by_side = true;
        for (size_t source = 0; source < grid->source_count; source++)
            add_number_column(tables[loop], grid->sources[source].title);
    }
    for (guint i = 0; i < rows->len; i++) {
        const struct grid_row *row = rows->pdata[i];
        struct cell *cells[LOOPS];
        for (int loop = 0; loop < loops; loop++)
            cells[loop] = add_row(page, tables[loop], row->first);
        for (size_t source = 0; source < grid->source_count; source++) {
            const char *details = page->interactive && row->results[source]
                                      ? describe_details(page->pool, row->results[source])
                                      : NULL;
            for (int loop = 0; loop < loops; loop++) {
                cells[loop][source] = source_cell(page, row, source, loop);
                cells[loop][source].details = details;
            }
        }
    }
}

void layout_results(Page *page, const Grid *grid)
{
    for (enum kind kind = 0; kind < KINDS; kind++) {
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        for (guint i = 0; i < grid->rows->len; i++)
            if (((const struct grid_row *)grid->rows->pdata[i])->first->kind == kind)
                g_ptr_array_add(rows, grid->rows->pdata[i]);
        if (grid->source_count == 1)
            add_one_source(page, rows, kind);
        else
            add_side_by_side(page, grid, rows, kind);
    }
}
