#include "report/model.h"

#include <math.h>

const char *const loop_keys[LOOPS] = {"latency", "reciprocal-throughput"};
const char *const loop_titles[LOOPS] = {"latency", "reciprocal throughput"};

Run *run_new(const char *file)
{
    Run *run = g_new0(Run, 1);
    run->pool = pool_new();
    run->file = file ? pool_printable(run->pool, file) : NULL;
    run->facts = g_array_new(FALSE, FALSE, sizeof(struct fact));
    run->ghz = run->confidence = run->precision = NAN;
    return run;
}

void run_free(Run *run)
{
    g_array_unref(run->facts);
    pool_free(run->pool);
    g_free(run);
}

GPtrArray *runs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
}

bool run_is(const Run *run, const char *command)
{
    return g_strcmp0(run->command, command) == 0;
}

const char *run_cpu_title(Pool *pool, const Run *run)
{
    const char *cpu = run->cpu ? run->cpu : "unknown CPU";
    if (!run->core || !*run->core || g_str_equal(run->core, "unknown"))
        return cpu;
    return pool_printf(pool, "%s (%s)", cpu, run->core);
}

const char *result_title(Pool *pool, const struct result *result)
{
    const char *title =
        pool_join(pool, result->name, " ", *result->variant ? result->variant : NULL);
    return pool_join(pool, title, " ", result->parameter_count ? result->parameters_text : NULL);
}

static bool runs_through_memory(const struct figure *latency)
{
    return strstr(latency->link, " written in ") || strstr(latency->link, " feeds ");
}

/* Links that differ only in their text do not count: the text names the slowest path, which may be
 * another in a rerun. */
bool results_chained_differently(const struct result *one, const struct result *other)
{
    const struct figure *a = one->figures[LATENCY], *b = other->figures[LATENCY];
    if (!a || !b || !a->link || !b->link)
        return false;
    /* Through memory, 0.1.0 waited only for the last word written. */
    if ((a->chain == CHAIN_UNSTATED) != (b->chain == CHAIN_UNSTATED))
        return runs_through_memory(a) || runs_through_memory(b);
    return a->chain != b->chain || g_strcmp0(one->feed, other->feed) != 0;
}

bool figure_is_upper_bound(const struct figure *figure)
{
    return figure->at_floor || figure->not_chained;
}

double figure_half_width(const struct figure *figure)
{
    return fmax(figure->high - figure->cycles, figure->cycles - figure->low);
}

bool run_compares(const Run *run)
{
    for (size_t i = 0; i < run->result_count; i++)
        if (run->results[i].versus[LATENCY] || run->results[i].versus[THROUGHPUT])
            return true;
    return run_is(run, "compare");
}

bool run_has_figures(const Run *run)
{
    for (size_t i = 0; i < run->result_count; i++)
        if (run->results[i].figures[LATENCY] || run->results[i].figures[THROUGHPUT])
            return true;
    return run->validation && run->validation->figure_count > 0;
}
