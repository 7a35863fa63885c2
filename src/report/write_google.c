/* Google Benchmark's JSON: a benchmark for each figure, in nanoseconds, with cycles as a counter.
 */
#include "base/error.h"
#include "report/node.h"
#include "report/writers.h"

#include <math.h>

static const char *name_of(Pool *pool, const struct result *result, const char *last,
                           GHashTable *taken)
{
    const char *name =
        pool_join(pool, result->name, "/", *result->variant ? result->variant : NULL);

    for (size_t i = 0; i < result->parameter_count; i++)
        name = pool_printf(pool, "%s/%s:%s", name, result->parameters[i].name,
                           result->parameters[i].text);
    const char *wanted = name = pool_join(pool, name, "/", last);
    for (int number = 2; !g_hash_table_add(taken, (char *)name); number++)
        name = pool_printf(pool, "%s/%d", wanted, number);
    return name;
}

static void add_benchmark(json_t *benchmarks, const char *name, const struct result *result,
                          const struct figure *figure)
{
    json_t *benchmark = json_pack(
        "{s:s, s:I, s:i, s:s, s:s, s:i, s:i, s:i, s:I, s:f, s:f, s:s}", "name", name,
        "family_index", (json_int_t)json_array_size(benchmarks), "per_family_instance_index", 0,
        "run_name", name, "run_type", "iteration", "repetitions", 1, "repetition_index", 0,
        "threads", 1, "iterations", (json_int_t)fmin(fmax(result->calls, 1), 1e18), "real_time",
        figure->ns, "cpu_time", figure->ns, "time_unit", "ns");

    json_object_set_new(benchmark, "cycles", json_real(figure->cycles));
    if (figure_is_upper_bound(figure) || !figure->converged)
        json_object_set_new(
            benchmark, "label",
            json_string(figure_is_upper_bound(figure) ? "upper bound" : "not converged"));
    json_array_append_new(benchmarks, benchmark);
}

static json_t *context_of(const Run *run)
{
    json_t *context = json_pack("{s:s, s:s*, s:s*, s:[]}", "executable", "latput", "date",
                                run->date, "cpu", run->cpu, "caches");

    if (run->ghz > 0 && run->ghz < 1e3)
        json_object_set_new(context, "mhz_per_cpu", json_integer(lround(1e3 * run->ghz)));
    return context;
}

/* A failure is left out, since its time of zero would read as a gain. */
gboolean write_google_benchmark(GString *out, const Grid *grid, GError **error)
{
    static const char *const endings[] = {"latency", "throughput"};
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(json_t) benchmarks = json_array();

    if (grid->source_count > 1)
        return bad_input(error,
                         "Google Benchmark's format holds one CPU's results, and these make %zu "
                         "columns; convert the files one by one",
                         grid->source_count);
    for (guint i = 0; i < grid->rows->len; i++) {
        const struct result *result = ((const struct grid_row *)grid->rows->pdata[i])->first;
        if (result->error)
            g_printerr("latput: left out, as it failed: %s\n", result_title(grid->pool, result));
        for (int loop = 0; loop < LOOPS && !result->error; loop++)
            if (result->figures[loop] && isfinite(result->figures[loop]->ns))
                add_benchmark(benchmarks, name_of(grid->pool, result, endings[loop], taken), result,
                              result->figures[loop]);
    }
    if (json_array_size(benchmarks) == 0)
        return failure(error, "no result has a time to write in Google Benchmark's format");
    g_autoptr(json_t) document =
        json_pack("{s:o, s:O}", "context", context_of(grid->sources->runs->pdata[0]), "benchmarks",
                  benchmarks);
    write_json(out, document);
    return TRUE;
}
