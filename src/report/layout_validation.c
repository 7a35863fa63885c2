#include "report/describe.h"
#include "report/layout.h"

#include <math.h>

static size_t add_figures(Page *page, const struct validation *validation, bool agreeing,
                          const char *source)
{
    struct table *table = page_add_table(
        page,
        pool_join(page->pool, agreeing ? "Figures that agree" : "Figures that disagree", ": ",
                  source),
        (struct column[]){{"name", COLUMN_TEXT, false},
                          {"loop", COLUMN_TEXT, true},
                          {"measured", COLUMN_NUMBER, false},
                          {"published", COLUMN_TEXT, false},
                          {"source", COLUMN_NOTE, false},
                          {0}});
    for (size_t i = 0; i < validation->figure_count; i++) {
        const struct published_figure *figure = &validation->figures[i];
        if (figure->agrees != agreeing)
            continue;
        struct cell *row = table_add_row(table);
        row[0].text = figure->name;
        row[1].text = g_strcmp0(figure->loop, loop_keys[THROUGHPUT]) ? figure->loop : "throughput";
        row[2].text = describe_number(page->pool, figure->measured_cycles);
        row[2].tone = agreeing ? TONE_PLAIN : TONE_BAD;
        row[3].text = figure->published;
        row[4] = (struct cell){.text = figure->source, .tone = TONE_QUIET};
    }
    return table_row_count(table);
}

static void add_skipped(Page *page, const struct validation *validation, const char *source)
{
    struct table *table = page_add_table(
        page, pool_join(page->pool, "Rows skipped", ": ", source),
        (struct column[]){{"source", COLUMN_TEXT, false}, {"reason", COLUMN_NOTE, false}, {0}});
    for (size_t i = 0; i < validation->skipped_count; i++)
        table_add_fact(table, validation->skipped[i].label, validation->skipped[i].text);
}

void layout_validation(Page *page, const Run *run, const char *source)
{
    const struct validation *validation = run->validation;
    Pool *pool = page->pool;
    if (!validation)
        return;

    const char *reference = pool_join(pool, validation->reference, ", sheet ", validation->sheet);
    reference = pool_join(pool, reference, ". ", validation->credit);
    if (reference)
        page_add_paragraph(page, TONE_QUIET, pool_printf(pool, "Reference: %s", reference));
    size_t disagree = add_figures(page, validation, false, source);
    size_t agree = add_figures(page, validation, true, source);
    add_skipped(page, validation, source);

    const char *summary = pool_printf(pool, "%zu figures compared: %zu agree, %zu disagree",
                                      agree + disagree, agree, disagree);
    if (!isnan(validation->skipped_figures))
        summary = pool_printf(pool, "%s; %.0f skipped", summary, validation->skipped_figures);
    page_add_paragraph(page, disagree || !agree ? TONE_WARNING : TONE_GOOD,
                       pool_join(pool, source, ": ", summary));
}
