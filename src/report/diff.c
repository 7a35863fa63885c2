#include "report/diff.h"

#include "base/error.h"
#include "report/benchout.h"
#include "report/describe.h"
#include "report/grid.h"

#include <math.h>

const char *const gate_names[] = {"none", "passed", "tripped", "incomplete"};

/* How far a rerun may land outside its interval; and how far glibc's figures, which have no
 * interval, move between runs. */
static const double noise_with_intervals = 0.01, noise_without_intervals = 0.05;

static bool involves_glibc(const Diff *diff)
{
    return diff->before->timing_type || diff->after->timing_type;
}

static const char *time_unit(const Run *run)
{
    if (!run->timing_type || g_str_equal(run->timing_type, "clock_gettime") ||
        g_str_equal(run->timing_type, BENCHOUT_TIMING_TYPE))
        return "ns";
    return pool_printf(run->pool, "%s ticks", run->timing_type);
}

static struct estimate estimate_of(const Diff *diff, const struct figure *figure,
                                   const struct figure *other)
{
    if (!figure)
        return (struct estimate){NAN, NAN, NAN, NULL};
    if (isnan(figure->cycles))
        return (struct estimate){figure->ns, figure->ns, figure->ns, figure};

    /* A rerun may land on either mode. A systematic error cancels if the chain is the same. */
    bool same_chain =
        other && figure->chain == other->chain && g_strcmp0(figure->link, other->link) == 0;
    double systematic = same_chain ? 0 : fmax(figure->systematic_cycles, 0);
    double low = fmin(fmin(figure->cycles, figure->low),
                      fmin(figure->mode_cycles[0], figure->mode_cycles[1]));
    double high = fmax(fmax(figure->cycles, figure->high),
                       fmax(figure->mode_cycles[0], figure->mode_cycles[1]));
    double scale = involves_glibc(diff) ? figure->ns / figure->cycles : 1;
    return (struct estimate){scale * figure->cycles, scale * (low - systematic),
                             scale * (high + systematic), figure};
}

/* What glibc calls the mean: the time of independent calls. */
static struct estimate mean_of(const Diff *diff, const struct result *result)
{
    if (!result->per_input)
        return estimate_of(diff, result->figures[THROUGHPUT], NULL);
    double mean = result->per_input->mean_ns;
    return (struct estimate){mean, mean, mean, NULL};
}

static void add_absence(GArray *list, const struct result *result, const char *metric,
                        const char *reason)
{
    g_array_append_val(list, ((struct absence){result, metric, reason}));
}

static void add_change(Diff *diff, const struct result *before, const struct result *after,
                       const char *metric, struct estimate old, struct estimate new, enum loop loop)
{
    if (isnan(old.value) && !isnan(new.value))
        add_absence(diff->gained, after, metric, before->reasons[loop]);
    if (!isnan(old.value) && isnan(new.value))
        add_absence(diff->lost, before, metric, after->reasons[loop]);
    if (isnan(old.value) || isnan(new.value))
        return;

    struct change change = {.result = after,
                            .metric = metric,
                            .before = old,
                            .after = new,
                            .inputs_differ = !involves_glibc(diff) &&
                                             g_strcmp0(before->inputs_key, after->inputs_key) != 0};
    if (loop == LATENCY && results_chained_differently(before, after))
        change.chain_difference =
            pool_printf(diff->pool, "chained differently: %s, then %s",
                        describe_chain(diff->pool, before), describe_chain(diff->pool, after));
    diff_judge(&change, diff->options);
    g_array_append_val(diff->changes, change);
}

static bool has_loops(const struct result *result)
{
    return result->figures[LATENCY] || result->figures[THROUGHPUT];
}

/* Why RESULT has nothing to compare, or NULL. */
static const char *why_no_figures(Pool *pool, const struct result *result)
{
    if (result->error)
        return pool_printf(pool, "failed: %s", result->error);
    return result->skipped ? pool_printf(pool, "skipped: %s", result->skipped) : NULL;
}

static void compare_results(Diff *diff, const struct result *before, const struct result *after)
{
    if (after->error || (after->skipped && !before->skipped)) {
        add_absence(diff->lost, after, NULL, why_no_figures(diff->pool, after));
    } else if (before->error || (before->skipped && !after->skipped)) {
        add_absence(diff->gained, after, NULL, why_no_figures(diff->pool, before));
    } else if (involves_glibc(diff) && !(has_loops(before) && has_loops(after))) {
        add_change(diff, before, after, "mean", mean_of(diff, before), mean_of(diff, after),
                   THROUGHPUT);
    } else {
        for (int loop = 0; loop < (after->kind == KIND_SNIPPET ? 1 : LOOPS); loop++)
            add_change(diff, before, after, loop_keys[loop],
                       estimate_of(diff, before->figures[loop], after->figures[loop]),
                       estimate_of(diff, after->figures[loop], before->figures[loop]), loop);
    }
}

/* Against a bench.out, results go by the names that they would have there. */
static const char *key_of(const Diff *diff, GHashTable *seen, const struct result *result)
{
    if (!involves_glibc(diff))
        return grid_key(diff->pool, seen, result);
    return grid_key(diff->pool, seen,
                    &(struct result){.name = benchout_function(diff->pool, result),
                                     .variant = benchout_variant(diff->pool, result),
                                     .parameters_text = ""});
}

static void match_results(Diff *diff)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    const char **keys = pool_array(diff->pool, diff->after->result_count, sizeof *keys);

    for (size_t i = 0; i < diff->after->result_count; i++) {
        keys[i] = key_of(diff, seen, &diff->after->results[i]);
        g_hash_table_insert(unmatched, (gpointer)keys[i], &diff->after->results[i]);
    }
    g_hash_table_remove_all(seen);
    for (size_t i = 0; i < diff->before->result_count; i++) {
        const struct result *before = &diff->before->results[i];
        gpointer after;
        if (g_hash_table_steal_extended(unmatched, key_of(diff, seen, before), NULL, &after))
            compare_results(diff, before, after);
        else
            add_absence(diff->lost, before, NULL, NULL);
    }
    for (size_t i = 0; i < diff->after->result_count; i++) {
        const struct result *after = g_hash_table_lookup(unmatched, keys[i]);
        if (after)
            add_absence(after->error ? diff->lost : diff->gained, after, NULL,
                        why_no_figures(diff->pool, after));
    }
}

static void warn(Diff *diff, const char *text)
{
    g_ptr_array_add(diff->warnings, (gpointer)text);
}

static void warn_if_different(Diff *diff, const char *what, const char *before, const char *after)
{
    if (before && after && !g_str_equal(before, after))
        warn(diff, pool_printf(diff->pool, "The %s differ: %s, then %s.", what, before, after));
}

static void compare_conditions(Diff *diff)
{
    const Run *before = diff->before, *after = diff->after;
    if (involves_glibc(diff))
        warn(diff, "glibc's format records no machine, inputs or intervals: only the allowance for "
                   "noise applies to its figures.");
    else
        warn_if_different(diff, "machines", run_cpu_title(diff->pool, before),
                          run_cpu_title(diff->pool, after));
    warn_if_different(diff, "ways of timing",
                      before->timing_type ? before->timing_type : BENCHOUT_TIMING_TYPE,
                      after->timing_type ? after->timing_type : BENCHOUT_TIMING_TYPE);
    warn_if_different(diff, "counters", before->counter, after->counter);
    warn_if_different(diff, "C libraries", before->libc, after->libc);
    warn_if_different(diff, "compilers", before->compiler, after->compiler);
    if (before->interrupted || after->interrupted)
        warn(diff, "A run was interrupted.");
}

static void sum_up(Diff *diff)
{
    double sum_of_logs = 0;
    size_t ratios = 0, other_inputs = 0;
    for (guint i = 0; i < diff->changes->len; i++) {
        const struct change *change = &g_array_index(diff->changes, struct change, i);
        sum_of_logs += change->has_ratio ? log(change->ratio) : 0;
        ratios += change->has_ratio;
        other_inputs += change->inputs_differ;
        diff->tripped += change->trips_gate;
        diff->borderline += change->is_borderline;
        diff->too_uncertain += change->escapes_gate && !change->chain_difference;
        diff->chained_differently += change->chain_difference != NULL;
        diff->unconverged += !change->converged;
    }
    diff->geometric_mean = ratios ? exp(sum_of_logs / ratios) : NAN;
    if (other_inputs)
        warn(diff,
             pool_printf(diff->pool, "The inputs differ for %zu of the figures.", other_inputs));
    if (diff->chained_differently)
        warn(diff, pool_printf(diff->pool,
                               "The chains differ for %zu of the latencies; measure the old code "
                               "again with the same latput and options.",
                               diff->chained_differently));
    if (diff->changes->len == 0)
        warn(diff, "The files have no figure in common.");
    if (isnan(diff->options.fail_above))
        diff->gate = GATE_NONE;
    else if (diff->tripped)
        diff->gate = GATE_TRIPPED;
    else if (diff->too_uncertain || diff->chained_differently || diff->lost->len ||
             diff->changes->len == 0)
        diff->gate = GATE_INCOMPLETE;
    else
        diff->gate = GATE_PASSED;
}

Diff *diff_new(const Run *before, const Run *after, struct diff_options options, GError **error)
{
    if (!g_str_equal(time_unit(before), time_unit(after))) {
        bad_input(error,
                  "cannot compare unlike units: %s is in %s, and %s in %s; glibc's benchtests give "
                  "nanoseconds when built with USE_CLOCK_GETTIME=1",
                  before->file, time_unit(before), after->file, time_unit(after));
        return NULL;
    }
    Diff *diff = g_new(Diff, 1);
    *diff = (Diff){
        .pool = pool_new(),
        .before = before,
        .after = after,
        .options = options,
        .changes = g_array_new(FALSE, FALSE, sizeof(struct change)),
        .lost = g_array_new(FALSE, FALSE, sizeof(struct absence)),
        .gained = g_array_new(FALSE, FALSE, sizeof(struct absence)),
        .warnings = g_ptr_array_new(),
    };
    diff->unit = involves_glibc(diff) ? time_unit(before) : "cycles";
    if (isnan(options.noise))
        diff->options.noise = involves_glibc(diff) ? noise_without_intervals : noise_with_intervals;
    compare_conditions(diff);
    match_results(diff);
    sum_up(diff);
    return diff;
}

void diff_free(Diff *diff)
{
    g_array_unref(diff->changes);
    g_array_unref(diff->lost);
    g_array_unref(diff->gained);
    g_ptr_array_unref(diff->warnings);
    pool_free(diff->pool);
    g_free(diff);
}
