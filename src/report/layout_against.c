/* A suite beside an older revision: the verdict, then what changed, worst first. */
#include "report/describe.h"
#include "report/layout.h"

#include <math.h>

enum outcome { FAILED, TRIPPED, SLOWER, UNCLEAR, FASTER, NEW, SAME, OUTCOMES };

struct pair {
    const struct result *old, *new;
    enum outcome outcome;
    double worst_ratio;
};

static bool has_verdict(const struct result *result, const char *verdict)
{
    for (int loop = 0; loop < LOOPS; loop++)
        if (result->versus[loop] && g_str_equal(result->versus[loop]->verdict, verdict))
            return true;
    return false;
}

/* With a gate, what it has passed is within its limit, however wide the intervals are. */
static enum outcome outcome_of(const struct result *result)
{
    if (result->error)
        return FAILED;
    if (!result->versus[LATENCY] && !result->versus[THROUGHPUT])
        return NEW;
    if (g_strcmp0(result->gate, "tripped") == 0)
        return TRIPPED;
    if (g_strcmp0(result->gate, "unsettled") == 0)
        return UNCLEAR;
    if (has_verdict(result, "slower") && !result->gate)
        return SLOWER;
    return has_verdict(result, "faster")                 ? FASTER
           : result->gate || has_verdict(result, "same") ? SAME
                                                         : UNCLEAR;
}

static int worst_first(const void *a, const void *b)
{
    const struct pair *one = a, *other = b;

    if (one->outcome != other->outcome || one->outcome == SAME)
        return (int)one->outcome - (int)other->outcome;
    return (one->worst_ratio < other->worst_ratio) - (one->worst_ratio > other->worst_ratio);
}

static GArray *find_pairs(const Run *run)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));

    for (const struct result *result = run->results; result < run->results + run->result_count;
         result++) {
        struct pair pair = {result > run->results && result[-1].commit ? result - 1 : NULL, result,
                            outcome_of(result)};
        for (int loop = 0; loop < LOOPS; loop++)
            pair.worst_ratio =
                fmax(pair.worst_ratio, result->versus[loop] ? result->versus[loop]->value : 0);
        if (!result->commit)
            g_array_append_val(pairs, pair);
    }
    g_array_sort(pairs, worst_first);
    return pairs;
}

static void add_summary(Page *page, const struct against *against, const GArray *pairs)
{
    Pool *pool = page->pool;
    const char *limit = pool_printf(pool, "%g%%", 100 * against->fail_above), *counts = NULL;
    const char *const words[] = {"failed",
                                 pool_printf(pool, "slower by more than %s", limit),
                                 "slower",
                                 "unclear",
                                 "faster",
                                 "new",
                                 isnan(against->fail_above) ? "unchanged" : "within the limit"};
    size_t totals[OUTCOMES] = {0};

    for (guint i = 0; i < pairs->len; i++)
        totals[g_array_index(pairs, struct pair, i).outcome]++;
    for (int i = 0; i < OUTCOMES; i++)
        counts = pool_join(pool, counts, ", ",
                           totals[i] ? pool_printf(pool, "%zu %s", totals[i], words[i]) : NULL);
    const bool fails = totals[FAILED] + totals[TRIPPED] > 0;
    page_add_paragraph(page, fails ? TONE_BAD : TONE_GOOD,
                       pool_printf(pool, "%s %s (%.10s): %s.",
                                   fails                        ? "FAILED against"
                                   : isnan(against->fail_above) ? "Against"
                                                                : "Passed against",
                                   against->revision, against->commit ? against->commit : "?",
                                   counts ? counts : "no results"));
    if (against->removed)
        page_add_paragraph(page, TONE_WARNING, pool_printf(pool, "Removed: %s.", against->removed));
}

static const char *cycles_of(Pool *pool, const struct result *result, enum loop loop)
{
    const struct figure *figure = result ? result->figures[loop] : NULL;

    return figure ? pool_printf(pool, "%s%s", figure_is_upper_bound(figure) ? "≤" : "",
                                describe_number(pool, figure->cycles))
                  : NULL;
}

static struct cell change_cell(Pool *pool, const struct ratio *ratio)
{
    if (!ratio)
        return (struct cell){0};
    return (struct cell){
        pool_printf(pool, "%+.1f%% ±%.1f", round(1e3 * (ratio->value - 1)) / 10 + 0.0,
                    ceil(1e3 * fmax(ratio->high - ratio->value, ratio->value - ratio->low)) / 10),
        g_str_equal(ratio->verdict, "faster")   ? TONE_GOOD
        : g_str_equal(ratio->verdict, "slower") ? TONE_BAD
                                                : TONE_PLAIN};
}

static const char *note_on(Pool *pool, const struct pair *pair)
{
    const struct result *new = pair->new;
    const char *note = NULL,
               *old_problem = pair->old && pair->old->error ? pair->old->error : new->old_code;

    if (pair->outcome == FAILED)
        note = new->error;
    else if (pair->outcome == NEW && old_problem)
        note =
            pool_printf(pool, "no old figure: %.*s", (int)strcspn(old_problem, "\n"), old_problem);
    else if (pair->outcome == NEW)
        note = "the old code has no such function";
    else
        note = pool_join(pool, pair->outcome == UNCLEAR ? "too noisy to tell" : NULL, "; ",
                         new->old_code);
    note = pool_join(pool, note, "; ", pair->old ? pair->old->borrowed : NULL);
    if (new->gate_attempts > 1 && pair->outcome != SAME)
        note = pool_join(pool, note, "; ",
                         pool_printf(pool, "measured %.0f times, with the code in other places",
                                     new->gate_attempts));
    if (new->check &&new->check->is_skipped)
        note = pool_join(pool, note, "; ", "outputs not checked");
    return pool_join(pool, note, "; ", new->warnings);
}

static void add_row(Page *page, struct table *table, const struct pair *pair)
{
    static const struct cell outcomes[] = {{"FAILED", TONE_BAD},
                                           {"TOO SLOW", TONE_BAD},
                                           {"slower", TONE_WARNING},
                                           {"unclear", TONE_WARNING},
                                           {"faster", TONE_GOOD},
                                           {"new"},
                                           {NULL}};
    struct cell *row = table_add_row(table);

    row++->text = result_title(page->pool, pair->new);
    *row++ = outcomes[pair->outcome];
    for (int loop = 0; loop < LOOPS; loop++) {
        const char *now = cycles_of(page->pool, pair->new, loop);
        row++->text =
            now ? pool_join(page->pool, cycles_of(page->pool, pair->old, loop), " → ", now) : NULL;
        *row++ = change_cell(page->pool, pair->new->versus[loop]);
    }
    row->text = note_on(page->pool, pair);
}

void layout_against(Page *page, const Run *run, const char *source)
{
    static const struct column columns[] = {{"benchmark", COLUMN_TEXT, false},
                                            {"verdict", COLUMN_TEXT, true},
                                            {"latency", COLUMN_TEXT, true},
                                            {"change", COLUMN_NUMBER, true},
                                            {"recip. throughput", COLUMN_TEXT, true},
                                            {"change", COLUMN_NUMBER, true},
                                            {"note", COLUMN_NOTE, true},
                                            {0}};
    struct table *table = NULL;

    if (!run->against)
        return;
    g_autoptr(GArray) pairs = find_pairs(run);
    add_summary(page, run->against, pairs);
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        if (i == 0 || (pair->outcome == SAME && pair[-1].outcome != SAME))
            table = page_add_table(page,
                                   pool_join(page->pool,
                                             pair->outcome != SAME ? "To look at"
                                             : pair->new->gate     ? "Within the limit"
                                                                   : "Unchanged",
                                             ": ", source),
                                   columns);
        add_row(page, table, pair);
    }
    page_add_paragraph(
        page, TONE_QUIET,
        "Core cycles per call, old → new. Each change is paired, with its 99% interval.");
}
