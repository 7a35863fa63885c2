#include "report/benchout.h"

#include "base/error.h"
#include "report/node.h"

#include <math.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

const char *benchout_function(Pool *pool, const struct result *result)
{
    g_autofree char *name = g_strcanon(g_strdup(result->name), WORD_CHARACTERS, '_');
    bool starts_badly = !*name || g_ascii_isdigit(*name);
    return pool_printf(pool, "%s%s%s", starts_badly ? "_" : "", name,
                       strlen(name) + starts_badly < 2 ? "_" : "");
}

const char *benchout_variant(Pool *pool, const struct result *result)
{
    g_autoptr(GString) variant = g_string_new(result->variant);
    for (size_t i = 0; i < result->parameter_count; i++)
        g_string_append_printf(variant, "%s%s=%s", variant->len ? "," : "",
                               result->parameters[i].name, result->parameters[i].text);
    return pool_printf(pool, "%s", g_strcanon(variant->str, WORD_CHARACTERS ",=.-", '_'));
}

bool benchout_is(const json_t *document)
{
    return json_object_get(document, "timing_type") && !json_object_get(document, "format");
}

static void read_variant(const struct node *node, struct result *result)
{
    Pool *pool = node->reading->pool;
    double mean = node_number(node, "mean");
    if (isnan(mean) && node_number(node, "iterations") > 0)
        mean = node_number(node, "duration") / node_number(node, "iterations");

    for (int loop = 0; loop < LOOPS; loop++) {
        double time = node_number(node, loop_keys[loop]);
        if (isnan(time))
            continue;
        result->figures[loop] = pool_array(pool, 1, sizeof(struct figure));
        *result->figures[loop] = (struct figure){.cycles = NAN,
                                                 .low = NAN,
                                                 .high = NAN,
                                                 .mode_cycles = {NAN, NAN},
                                                 .ns = time,
                                                 .converged = true};
    }
    if (result->figures[LATENCY] || result->figures[THROUGHPUT])
        return;
    if (isnan(mean))
        node_reject(node, "it has no latency, reciprocal-throughput or mean");
    result->per_input = pool_array(pool, 1, sizeof *result->per_input);
    result->per_input->mean_ns = mean;
}

static void read_function(const struct node *function, GArray *results)
{
    Pool *pool = function->reading->pool;
    const char *variant;
    json_t *json;
    json_object_foreach (function->json, variant, json) {
        struct result result = {.name = pool_printable(pool, function->key),
                                .variant = pool_printable(pool, variant),
                                .parameters_text = ""};
        struct node node = node_object(function, variant);
        read_variant(&node, &result);
        g_array_append_val(results, result);
    }
}

Run *benchout_read(const char *file, json_t *document, GError **error)
{
    g_autoptr(Run) run = run_new(file);
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(struct result));
    struct reading reading = {.pool = run->pool};
    struct node root = {.json = document, .reading = &reading};
    struct node functions = node_object(&root, "functions");
    const char *name;
    json_t *json;

    node_require(&root, "timing_type");
    node_require(&root, "functions");
    run->timing_type = node_text(&root, "timing_type");
    json_object_foreach (functions.json, name, json) {
        struct node function = node_object(&functions, name);
        if (json_object_get(json, "ifuncs"))
            node_reject(&function, "this is the output of a string benchmark, not a bench.out");
        read_function(&function, results);
    }
    if (reading.problem) {
        bad_input(error, "%s: %s", run->file, reading.problem);
        return NULL;
    }
    run->result_count = results->len;
    run->results = pool_copy(run->pool, results);
    return g_steal_pointer(&run);
}
