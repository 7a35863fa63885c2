#include "base/error.h"
#include "report/benchout.h"
#include "report/node.h"
#include "report/writers.h"

#include <math.h>

static void set_number(json_t *object, const char *key, double number)
{
    if (isfinite(number))
        json_object_set_new(object, key, json_real(number));
}

static double ns_of(const struct result *result, enum loop loop)
{
    return result->figures[loop] && !result->error ? result->figures[loop]->ns : NAN;
}

static json_t *variant_of(const struct result *result)
{
    double latency_ns = ns_of(result, LATENCY), throughput_ns = ns_of(result, THROUGHPUT);
    /* As in glibc, duration / iterations is the time of a call, over the loops that were run. */
    double call_ns = (fmin(latency_ns, throughput_ns) + fmax(latency_ns, throughput_ns)) / 2;
    double calls = fmax(result->calls, 1);
    if (!isfinite(call_ns * calls))
        return NULL;

    json_t *variant = json_pack("{sfsf}", "duration", call_ns * calls, "iterations", calls);
    set_number(variant, loop_keys[THROUGHPUT], throughput_ns);
    set_number(variant, loop_keys[LATENCY], latency_ns);
    set_number(variant, "max-throughput", 1e9 / throughput_ns);
    set_number(variant, "min-throughput", 1e9 / latency_ns);
    /* compare_bench.py looks at the mean unless told otherwise, so every variant has one. */
    set_number(variant, "mean", throughput_ns);
    if (result->per_input) {
        set_number(variant, "max", result->per_input->max_ns);
        set_number(variant, "min", result->per_input->min_ns);
        set_number(variant, "mean", result->per_input->mean_ns);
    }
    return variant;
}

static bool has_flags(const struct result *result)
{
    for (int loop = 0; loop < LOOPS; loop++)
        if (result->figures[loop] &&
            (!result->figures[loop]->converged || figure_is_upper_bound(result->figures[loop])))
            return true;
    return false;
}

static void add_variant(Pool *pool, json_t *functions, const struct result *result, json_t *variant)
{
    const char *name = benchout_function(pool, result), *wanted = benchout_variant(pool, result);
    if (!json_object_get(functions, name))
        json_object_set_new(functions, name, json_object());
    json_t *function = json_object_get(functions, name);
    const char *key = wanted;
    for (size_t number = json_object_size(function) + 1; json_object_get(function, key); number++)
        key = pool_printf(pool, "%s.%zu", wanted, number);
    json_object_set_new(function, key, variant);
}

gboolean write_glibc(GString *out, const Grid *grid, GError **error)
{
    g_autoptr(json_t) functions = json_object();
    size_t left_out = 0, flagged = 0;

    if (grid->source_count > 1)
        return bad_input(error,
                         "glibc's format holds one CPU's results, and these make %zu "
                         "columns; convert the files one by one",
                         grid->source_count);
    for (guint i = 0; i < grid->rows->len; i++) {
        const struct result *result = ((const struct grid_row *)grid->rows->pdata[i])->first;
        json_t *variant = variant_of(result);
        if (variant)
            add_variant(grid->pool, functions, result, variant);
        else if (result->error)
            g_printerr("latput: %s: %s\n", result_title(grid->pool, result), result->error);
        left_out += !variant;
        flagged += variant && has_flags(result);
    }
    if (json_object_size(functions) == 0)
        return failure(error, "no result has a time to write in glibc's format");
    if (left_out)
        g_printerr("latput: results with no time, left out of glibc's format: %zu\n", left_out);
    if (flagged)
        g_printerr(
            "latput: upper bounds or unconverged results, which glibc's format cannot mark: %zu\n",
            flagged);

    g_autoptr(json_t) document =
        json_pack("{sssO}", "timing_type", BENCHOUT_TIMING_TYPE, "functions", functions);
    write_json(out, document);
    return TRUE;
}
