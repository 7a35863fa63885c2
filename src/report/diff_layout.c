#include "report/describe.h"
#include "report/diff.h"

#include <math.h>

static const char *with_count(Pool *pool, const char *text, const char *label, size_t count)
{
    return count ? pool_printf(pool, "%s; %s: %zu", text, label, count) : text;
}

const char *diff_describe_gate(const Diff *diff)
{
    if (diff->gate == GATE_NONE)
        return NULL;
    const char *text = pool_printf(diff->pool, "Gate at %g%%: %s", 100 * diff->options.fail_above,
                                   gate_names[diff->gate]);
    text = with_count(diff->pool, text, "figures slower by more than that", diff->tripped);
    text =
        with_count(diff->pool, text, "above the limit, but within noise of it", diff->borderline);
    text = with_count(diff->pool, text, "missing or failed", diff->lost->len);
    text = with_count(diff->pool, text, "too uncertain to judge", diff->too_uncertain);
    text = with_count(diff->pool, text, "chained differently", diff->chained_differently);
    text = with_count(diff->pool, text, "not converged", diff->unconverged);
    return pool_join(diff->pool, text, "; ", diff->changes->len ? NULL : "nothing was compared");
}

static struct cell estimate_cell(Page *page, const Diff *diff, const struct estimate *estimate)
{
    if (g_str_equal(diff->unit, "cycles"))
        return figure_cell(page, estimate->figure);
    return (struct cell){.text = describe_number(page->pool, estimate->value)};
}

static struct cell verdict_cell(Pool *pool, const struct change *change)
{
    static const enum tone tones[] = {TONE_QUIET, TONE_GOOD, TONE_BAD, TONE_WARNING};
    const char *text = change_verdict_names[change->verdict];
    if (change->verdict == CHANGE_NONE && change->high > 1.05 * change->low)
        text = "within noise";
    if (change->trips_gate)
        text = pool_join(pool, text, ", ", "FAILS");
    else if (change->escapes_gate)
        text = pool_join(pool, text, ", ", "cannot be judged");
    else if (change->is_borderline)
        text = pool_join(pool, text, ", ", "perhaps above the limit");
    text = pool_join(pool, text, ", ", change->inputs_differ ? "inputs differ" : NULL);
    text = pool_join(pool, text, ", ", change->chain_difference);
    return (struct cell){.text = text,
                         .tone = change->escapes_gate ? TONE_WARNING : tones[change->verdict]};
}

static const char *metric_title(const char *metric)
{
    return g_strcmp0(metric, loop_keys[THROUGHPUT]) == 0 ? "throughput" : metric;
}

static bool is_uneventful(const struct change *change)
{
    return change->verdict == CHANGE_NONE && change->converged && !change->inputs_differ &&
           !change->is_borderline;
}

static void add_changes(Page *page, const Diff *diff, bool show_all)
{
    Pool *pool = page->pool;
    struct table *table = page_add_table(
        page, page->interactive ? "Figures" : NULL,
        (struct column[]){{"name", COLUMN_TEXT, false},
                          {"loop", COLUMN_TEXT, false},
                          {pool_printf(pool, "old (%s)", diff->unit), COLUMN_NUMBER, false},
                          {pool_printf(pool, "new (%s)", diff->unit), COLUMN_NUMBER, false},
                          {"change (time)", COLUMN_NUMBER, false},
                          {"verdict", COLUMN_NOTE, false},
                          {0}});
    table->side_by_side = true;
    for (guint i = 0; i < diff->changes->len; i++) {
        const struct change *change = &g_array_index(diff->changes, struct change, i);
        if (!show_all && is_uneventful(change))
            continue;
        struct cell *row = table_add_row(table);
        row[0].text = result_title(pool, change->result);
        row[1].text = metric_title(change->metric);
        row[2] = estimate_cell(page, diff, &change->before);
        row[3] = estimate_cell(page, diff, &change->after);
        if (change->has_ratio)
            row[4].text =
                pool_printf(pool, "%+.1f%% ±%.1f", 100 * (change->ratio - 1),
                            100 * fmax(change->high - change->ratio, change->ratio - change->low));
        row[5] = verdict_cell(pool, change);
    }
    if (table_row_count(table) < diff->changes->len)
        page_add_paragraph(page, TONE_QUIET, "Unchanged figures are left out; --all shows them.");
}

static void add_absences(Page *page, const GArray *absences, const char *title, const Run *run)
{
    struct table *facts = page_add_facts(page, pool_printf(page->pool, "%s %s", title, run->file));
    for (guint i = 0; i < absences->len; i++) {
        const struct absence *absence = &g_array_index(absences, struct absence, i);
        table_add_fact(
            facts, result_title(page->pool, absence->result),
            absence->metric || absence->reason
                ? pool_join(page->pool, metric_title(absence->metric), ": ", absence->reason)
                : "not in the file");
    }
}

static void add_summary(Page *page, const Diff *diff)
{
    size_t counts[CHANGE_UNKNOWN + 1] = {0};
    for (guint i = 0; i < diff->changes->len; i++)
        counts[g_array_index(diff->changes, struct change, i).verdict]++;
    const char *text = pool_printf(page->pool, "Figures compared: %u", diff->changes->len);
    for (size_t verdict = 0; verdict < G_N_ELEMENTS(counts); verdict++)
        text = with_count(page->pool, text, change_verdict_names[verdict], counts[verdict]);
    page_add_paragraph(page, TONE_PLAIN,
                       with_count(page->pool, text, "not converged", diff->unconverged));
    if (!isnan(diff->geometric_mean))
        page_add_paragraph(page, TONE_PLAIN,
                           pool_printf(page->pool, "Geometric mean of new / old: %.4f (%+.1f%%)",
                                       diff->geometric_mean, 100 * (diff->geometric_mean - 1)));
    if (diff->gate != GATE_NONE)
        page_add_paragraph(page, diff->gate == GATE_PASSED ? TONE_GOOD : TONE_BAD,
                           diff_describe_gate(diff));
}

Page *diff_layout(const Diff *diff, bool interactive, bool show_all)
{
    enum { FEW_CHANGES = 60 };
    Page *page = page_new(interactive);
    page->title = pool_printf(page->pool, "From %s to %s", diff->before->file, diff->after->file);
    page_add_paragraph(
        page, TONE_QUIET,
        pool_printf(page->pool, "Old: %s; new: %s; allowing %g%% for noise between runs",
                    diff->before->file, diff->after->file, 100 * diff->options.noise));
    for (guint i = 0; i < diff->warnings->len; i++)
        page_add_paragraph(page, TONE_WARNING, diff->warnings->pdata[i]);
    add_changes(page, diff, show_all || interactive || diff->changes->len <= FEW_CHANGES);
    page_add_footnotes(page);
    add_absences(page, diff->lost, "Missing or failed in", diff->after);
    add_absences(page, diff->gained, "Missing or failed in", diff->before);
    add_summary(page, diff);
    page_finish(page);
    return page;
}
