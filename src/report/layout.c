#include "report/layout.h"

#include <math.h>

static const char *describe_counter(Pool *pool, const Run *run)
{
    const char *timer = run->timer ? run->timer : "a timer";
    if (!run->counter)
        return "counter not recorded";
    if (g_str_equal(run->counter, "pmu"))
        return pool_printf(pool, "core cycles from the PMU (%s)", timer);
    return pool_printf(pool, "core cycles %s from %s", run->counter, timer);
}

static const char *describe_run(Pool *pool, const Run *run, const char *title)
{
    if (!isnan(run->ghz))
        title = pool_printf(pool, "%s at %.2f GHz", title, run->ghz);
    title = pool_join(pool, title, "; ", describe_counter(pool, run));
    if (!isnan(run->confidence) && !run->against)
        title = pool_printf(pool, "%s; ± is a %g%% interval", title, 100 * run->confidence);
    return title;
}

static void add_introduction(Page *page, const struct source *source)
{
    const Run *first = source->runs->pdata[0];
    if (!run_is(first, "info"))
        page_add_paragraph(page, TONE_QUIET, describe_run(page->pool, first, source->title));
    for (guint i = 0; i < source->runs->len; i++) {
        const Run *run = source->runs->pdata[i];
        if (run->interrupted)
            page_add_paragraph(page, TONE_WARNING,
                               pool_join(page->pool, run->file, ": ",
                                         "The run was interrupted, so results are missing."));
        else if (run->result_count == 0 && !run->validation && !run_is(run, "info"))
            page_add_paragraph(page, TONE_WARNING,
                               pool_join(page->pool, run->file, ": ", "No results."));
    }
}

static void layout_provenance(Page *page, const Run *run, const char *source)
{
    bool is_info = run_is(run, "info");
    if (!is_info && !page->interactive)
        return;
    struct table *facts = page_add_facts(
        page,
        pool_join(page->pool, page->interactive ? "Machine and settings" : NULL, ": ", source));
    for (guint i = 0; i < run->facts->len; i++) {
        const struct fact *fact = &g_array_index(run->facts, struct fact, i);
        table_add_fact(facts, fact->label, fact->text);
    }
}

static void for_each_run(Page *page, const Grid *grid,
                         void (*section)(Page *page, const Run *run, const char *source))
{
    for (size_t i = 0; i < grid->source_count; i++) {
        const struct source *source = &grid->sources[i];
        for (guint j = 0; j < source->runs->len; j++)
            section(page, source->runs->pdata[j], grid->source_count > 1 ? source->title : NULL);
    }
}

static bool is_one_comparison_of_revisions(const Grid *grid)
{
    return grid->source_count == 1 && grid->sources->runs->len == 1 &&
           ((Run *)grid->sources->runs->pdata[0])->against;
}

Page *layout_report(const Grid *grid, bool interactive)
{
    Page *page = page_new(interactive);
    page->title =
        grid->source_count == 1
            ? pool_printf(page->pool, "Cycle counts on %s", grid->sources[0].title)
            : pool_printf(page->pool, "Cycle counts from %zu sources", grid->source_count);
    if (is_one_comparison_of_revisions(grid))
        page->title = pool_printf(page->pool, "Benchmarks against %s",
                                  ((Run *)grid->sources->runs->pdata[0])->against->revision);
    for_each_run(page, grid, layout_against);
    for (size_t i = 0; i < grid->source_count; i++)
        add_introduction(page, &grid->sources[i]);
    for_each_run(page, grid, layout_validation);
    if (!interactive && is_one_comparison_of_revisions(grid)) {
        for_each_run(page, grid, layout_failures);
    } else if (interactive || !grid_only_validates(grid)) {
        layout_results(page, grid);
        page_add_footnotes(page);
        for_each_run(page, grid, layout_comparison);
        for_each_run(page, grid, layout_failures);
        for_each_run(page, grid, layout_listings);
        layout_sweeps(page, grid);
        for_each_run(page, grid, layout_per_input);
        for_each_run(page, grid, layout_events);
        if (!interactive)
            layout_conditions(page, grid);
    }
    for_each_run(page, grid, layout_provenance);
    page_finish(page);
    return page;
}
