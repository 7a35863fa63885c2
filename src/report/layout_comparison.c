#include "report/layout.h"
#include "report/sweep.h"

#include <math.h>

static struct cell ratio_cell(Pool *pool, const struct ratio *ratio)
{
    if (!ratio)
        return (struct cell){.text = "–", .tone = TONE_QUIET};
    const char *interval =
        isnan(ratio->low + ratio->high)
            ? ""
            : pool_printf(pool, " (%.3f–%.3f)", floor(1e3 * ratio->low + 1e-6) / 1e3,
                          ceil(1e3 * ratio->high - 1e-6) / 1e3);
    return (struct cell){.text =
                             pool_printf(pool, "%.3f%s %s", ratio->value, interval, ratio->verdict),
                         .tone = g_str_equal(ratio->verdict, "faster")   ? TONE_GOOD
                                 : g_str_equal(ratio->verdict, "slower") ? TONE_BAD
                                 : g_str_equal(ratio->verdict, "same")   ? TONE_PLAIN
                                                                         : TONE_WARNING};
}

static void add_ratios(Page *page, const Run *run, const char *source)
{
    const char *baseline = run->results[0].name;
    bool has_lanes = false;
    for (size_t i = 0; i < run->result_count; i++) {
        baseline = run->results[i].baseline ? run->results[i].baseline : baseline;
        has_lanes |= run->results[i].lanes > 1;
    }
    const char *title = pool_printf(page->pool, "Cycles %srelative to %s, with 99%% intervals",
                                    has_lanes ? "for each lane, " : "", baseline);
    struct table *table =
        page_add_table(page, pool_join(page->pool, title, ": ", source),
                       (struct column[]){{"function", COLUMN_TEXT, false},
                                         {loop_titles[LATENCY], COLUMN_NUMBER, false},
                                         {loop_titles[THROUGHPUT], COLUMN_NUMBER, false},
                                         {0}});
    for (size_t i = 0; i < run->result_count; i++) {
        const struct result *result = &run->results[i];
        if (!result->versus[LATENCY] && !result->versus[THROUGHPUT])
            continue;
        struct cell *row = table_add_row(table);
        row[0].text = result_title(page->pool, result);
        for (int loop = 0; loop < LOOPS; loop++)
            row[1 + loop] = ratio_cell(page->pool, result->versus[loop]);
    }
}

/* All the checks of the implementation NAME, in one sentence. */
static const char *describe_checks(Pool *pool, const Run *run, const char *name)
{
    const struct result *worst = NULL;
    double inputs = 0;
    size_t failures = 0, warnings = 0;
    for (size_t i = 0; i < run->result_count; i++) {
        const struct result *result = &run->results[i];
        if (!g_str_equal(result->name, name))
            continue;
        failures += result->error != NULL;
        if (!result->check)
            continue;
        warnings += result->warnings != NULL;
        inputs += result->check->inputs;
        if (!worst || result->check->max_ulps > fmax(worst->check->max_ulps, 0))
            worst = result;
    }
    if (worst && worst->check->is_skipped)
        return "NOT CHECKED against the baseline (--no-check)";
    const char *text = failures   ? "FAILED, as shown above"
                       : warnings ? "no failure, but see the warning above"
                                  : "no difference from the baseline";
    if (worst && worst->check->max_ulps > 0) {
        text = pool_printf(pool, "%slargest error %.3g ULP", failures ? "FAILED; " : "",
                           worst->check->max_ulps);
        text = pool_join(pool, text, " at ", worst->check->worst_input);
        text = pool_join(pool, text, "; ", warnings && !failures ? "see the warning above" : NULL);
    }
    return inputs > 0 ? pool_printf(pool, "%s (%s%.0f inputs checked)", text,
                                    worst->check->is_exhaustive ? "exhaustive: " : "", inputs)
                      : text;
}

static void add_checks(Page *page, const Run *run, const char *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct table *facts = page_add_facts(page, pool_join(page->pool, "Outputs", ": ", source));
    for (size_t i = 0; i < run->result_count; i++) {
        const struct result *result = &run->results[i];
        if (result->check && g_hash_table_add(seen, (gpointer)result->name))
            table_add_fact(facts, result->name, describe_checks(page->pool, run, result->name));
    }
}

/* The first of each function, since the points of a sweep mostly fail alike. */
void layout_failures(Page *page, const Run *run, const char *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (const struct result *result = run->results; result < run->results + run->result_count;
         result++)
        if (result->failure && g_hash_table_add(seen, (gpointer)result->name))
            page_add(
                page, BLOCK_LISTING,
                pool_join(page->pool,
                          pool_printf(page->pool, "How %s fails", result_title(page->pool, result)),
                          ": ", source))
                ->listing = result->failure;
}

static const struct ratio *ratio_to_baseline(const struct sweep_entry *entry, enum loop loop)
{
    static const struct ratio of_baseline = {1, 1, 1, NULL};
    const struct result *result = entry->result;
    if (result->error || !result->figures[loop])
        return NULL;
    return result->versus[LATENCY] || result->versus[THROUGHPUT] ? result->versus[loop]
                                                                 : &of_baseline;
}

/* Against the baseline the verdict decides; between two others, their intervals do. */
static bool beats(const struct ratio *one, const struct ratio *other)
{
    if (!one->verdict)
        return g_strcmp0(other->verdict, "slower") == 0;
    return other->verdict ? one->high < other->low : g_str_equal(one->verdict, "faster");
}

/* Who beats all the others among COUNT entries at one value, or NULL. */
static const char *leader_of(const struct sweep_entry *entries, size_t count, enum loop loop)
{
    for (size_t i = 0; i < count; i++) {
        const struct ratio *own = ratio_to_baseline(&entries[i], loop);
        size_t rivals = 0, beaten = 0;
        for (size_t j = 0; own && j < count; j++) {
            const struct ratio *other = j == i ? NULL : ratio_to_baseline(&entries[j], loop);
            rivals += other != NULL;
            beaten += other && beats(own, other);
        }
        if (rivals > 0 && beaten == rivals)
            return entries[i].curve;
    }
    return NULL;
}

struct lead_range {
    const char *leader;
    const struct value *from, *to;
};

static GArray *find_lead_ranges(const struct sweep *sweep, enum loop loop)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct lead_range));
    const struct sweep_entry *entries = &g_array_index(sweep->entries, struct sweep_entry, 0);
    struct lead_range *last = NULL;

    for (guint first = 0, end = 0; first < sweep->entries->len; first = end) {
        while (end < sweep->entries->len && entries[end].order == entries[first].order)
            end++;
        const char *leader = leader_of(&entries[first], end - first, loop);
        if (!last || g_strcmp0(last->leader, leader) != 0) {
            g_array_append_val(ranges, ((struct lead_range){leader, entries[first].value, NULL}));
            last = &g_array_index(ranges, struct lead_range, ranges->len - 1);
        }
        last->to = entries[first].value;
    }
    return ranges;
}

static const char *describe_lead(Pool *pool, const struct sweep *sweep, enum loop loop)
{
    g_autoptr(GArray) ranges = find_lead_ranges(sweep, loop);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *last_leader = NULL;

    for (guint i = 0; i < ranges->len; i++) {
        const struct lead_range *range = &g_array_index(ranges, struct lead_range, i);
        const char *verb =
            last_leader && g_strcmp0(last_leader, range->leader) ? "takes the lead" : "leads";
        g_string_append_printf(text, "%s%s %s for %s=%s", i ? "; " : "",
                               range->leader ? range->leader : "no clear",
                               range->leader ? verb : "lead", range->from->name, range->from->text);
        if (range->to != range->from)
            g_string_append_printf(text, " to %s", range->to->text);
        last_leader = range->leader ? range->leader : last_leader;
    }
    return pool_printf(pool, "%s", text->str);
}

static void add_leads(Page *page, const Run *run, const char *source)
{
    g_autoptr(SweepFinder) finder = sweep_finder_new(page->pool);
    for (size_t i = 0; i < run->result_count; i++)
        sweep_add(finder, "Who leads", run->results[i].name, &run->results[i]);
    const GPtrArray *sweeps = sweep_find(finder);
    for (guint i = 0; i < sweeps->len; i++) {
        const struct sweep *sweep = sweeps->pdata[i];
        struct table *facts =
            page_add_facts(page, pool_join(page->pool, sweep->title, ": ", source));
        for (int loop = 0; loop < LOOPS; loop++)
            table_add_fact(facts, loop_titles[loop], describe_lead(page->pool, sweep, loop));
    }
}

void layout_comparison(Page *page, const Run *run, const char *source)
{
    if (run->result_count > 0 && run_compares(run) && !run->against) {
        add_ratios(page, run, source);
        add_checks(page, run, source);
        add_leads(page, run, source);
    }
}
