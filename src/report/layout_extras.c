/* Figures that only some results have: per input, and event counts. */
#include "report/describe.h"
#include "report/layout.h"

#include <math.h>

void layout_per_input(Page *page, const Run *run, const char *source)
{
    Pool *pool = page->pool;
    struct table *table = page_add_table(
        page,
        pool_join(pool, "Cycles per call with one input repeated (perfectly predicted)", ": ",
                  source),
        (struct column[]){{"function", COLUMN_TEXT, false},
                          {"min", COLUMN_NUMBER, false},
                          {"mean", COLUMN_NUMBER, false},
                          {"max", COLUMN_NUMBER, false},
                          {"inputs", COLUMN_NOTE, true},
                          {0}});
    for (size_t i = 0; i < run->result_count; i++) {
        const struct per_input *each = run->results[i].per_input;
        if (!each)
            continue;
        struct cell *row = table_add_row(table);
        row[0].text = result_title(pool, &run->results[i]);
        row[1].text = describe_number(pool, each->min_cycles);
        row[2].text = describe_number(pool, each->mean_cycles);
        row[3].text = describe_number(pool, each->max_cycles);
        row[4].text =
            pool_join(pool, each->fastest ? pool_printf(pool, "fastest: %s", each->fastest) : NULL,
                      "; ", each->slowest ? pool_printf(pool, "slowest: %s", each->slowest) : NULL);
    }
}

enum { SUBJECT, LOOP, IPC, FIRST_EVENT };

static guint event_column(struct table *table, const char *name)
{
    guint column = FIRST_EVENT;
    while (column < table->columns->len && !g_str_equal(table_column(table, column)->title, name))
        column++;
    if (column == table->columns->len)
        table_add_column(table, (struct column){name, COLUMN_NUMBER, false});
    return column;
}

static void add_event_row(Pool *pool, struct table *table, const struct result *result,
                          enum loop loop)
{
    const struct figure *figure = result->figures[loop];
    if (!figure || (figure->event_count == 0 && isnan(figure->ipc)) ||
        (result->kind == KIND_SNIPPET && loop != LATENCY))
        return;
    struct cell *row = table_add_row(table);
    row[SUBJECT].text = result_title(pool, result);
    row[LOOP].text = result->kind == KIND_SNIPPET ? NULL : loop_titles[loop];
    row[IPC].text = describe_number(pool, figure->ipc);
    for (size_t i = 0; i < figure->event_count; i++)
        row[event_column(table, figure->events[i].name)].text =
            describe_number(pool, figure->events[i].number);
}

void layout_events(Page *page, const Run *run, const char *source)
{
    struct table *table =
        page_add_table(page, pool_join(page->pool, "Events per call or pass", ": ", source),
                       (struct column[]){{"name", COLUMN_TEXT, false},
                                         {"loop", COLUMN_TEXT, true},
                                         {"IPC", COLUMN_NUMBER, true},
                                         {0}});
    for (size_t i = 0; i < run->result_count; i++)
        for (int loop = 0; loop < LOOPS; loop++) {
            const struct figure *figure = run->results[i].figures[loop];
            for (size_t event = 0; figure && event < figure->event_count; event++)
                event_column(table, figure->events[event].name);
        }
    for (size_t i = 0; i < run->result_count; i++)
        for (int loop = 0; loop < LOOPS; loop++)
            add_event_row(page->pool, table, &run->results[i], loop);
}

/* Once for each name, since the points of a sweep share their code. */
void layout_listings(Page *page, const Run *run, const char *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < run->result_count; i++) {
        const struct result *result = &run->results[i];
        if (result->listing && g_hash_table_add(seen, (gpointer)result->name))
            page_add(page, BLOCK_LISTING,
                     pool_join(page->pool,
                               pool_printf(page->pool, "Instructions of %s", result->name), ": ",
                               source))
                ->listing = result->listing;
    }
}
