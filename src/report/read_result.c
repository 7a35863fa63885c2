#include "report/read.h"

#include <math.h>
#include <stdlib.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct value *)a)->name, ((const struct value *)b)->name);
}

/* An object's members, sorted, so that their order in the file does not matter. */
static struct value *read_values(const struct node *parent, const char *key, size_t *count)
{
    Pool *pool = parent->reading->pool;
    struct node object = node_short(node_object(parent, key));
    *count = json_object_size(object.json);
    if (*count == 0)
        return NULL;

    struct value *values = pool_array(pool, *count, sizeof *values), *next = values;
    const char *name;
    json_t *json;
    json_object_foreach (object.json, name, json) {
        node_require(&object, name);
        const char *text = node_scalar(node_member(&object, name));
        *next++ = (struct value){pool_printable(pool, name), text ? text : "",
                                 json_is_number(json) ? json_number_value(json) : NAN};
    }
    qsort(values, *count, sizeof *values, by_name);
    return values;
}

static void read_modes(const struct node *node, struct figure *figure)
{
    struct node modes = node_array(node, "modes");
    for (size_t i = 0; i < G_N_ELEMENTS(figure->mode_cycles); i++) {
        struct node mode = node_as(node_item(&modes, i), JSON_REAL);
        figure->mode_cycles[i] = mode.json ? json_number_value(mode.json) : NAN;
        if (modes.json && !mode.json)
            node_reject(&modes, "expected two numbers");
    }
}

static void read_events(const struct node *node, struct figure *figure)
{
    struct node events = node_object(node, "events");
    const char *name;
    json_t *count;
    json_object_foreach (events.json, name, count)
        node_number(&events, name);
    figure->events = read_values(node, "events", &figure->event_count);
}

static void check_interval(const struct node *node, double low, double high)
{
    if (low > high)
        node_reject(node, "\"low\" is above \"high\"");
    if (isnan(low) != isnan(high))
        node_reject(node, "an interval needs both \"low\" and \"high\"");
}

static enum chain read_chain(const struct node *node)
{
    static const char *const chains[] = {"real", "link", NULL};
    return node_text(node, "chain") ? CHAIN_REAL + node_choice(node, "chain", chains)
                                    : CHAIN_UNSTATED;
}

static void read_figure(const struct node *node, struct figure *figure)
{
    node_require(node, "cycles");
    *figure = (struct figure){
        .cycles = node_number(node, "cycles"),
        .low = node_number(node, "low"),
        .high = node_number(node, "high"),
        .ns = node_number(node, "ns"),
        .systematic_cycles = node_number(node, "systematic"),
        .cycles_per_unit = node_number(node, "cycles-per-unit"),
        .ipc = node_number(node, "ipc"),
        .rounds = node_number(node, "rounds"),
        .name = node_text(node, "name"),
        .cause = node_text(node, "cause"),
        .link = node_text(node, "link"),
        .chain = read_chain(node),
        .converged = node_flag(node, "converged"),
        .at_floor = node_flag(node, "at-floor"),
        .not_chained = node_flag(node, "not-chained"),
        .kernel_time = node_flag(node, "kernel-time"),
        .round_trip = node_flag(node, "round-trip"),
    };
    check_interval(node, figure->low, figure->high);
    read_modes(node, figure);
    read_events(node, figure);
}

static void read_loops(const struct node *parent, struct figure *figures[LOOPS])
{
    for (int loop = 0; loop < LOOPS; loop++) {
        struct node node = node_object(parent, loop_keys[loop]);
        if (node.json) {
            figures[loop] = pool_array(parent->reading->pool, 1, sizeof(struct figure));
            read_figure(&node, figures[loop]);
        }
    }
}

static void read_paths(const struct node *node, struct result *result)
{
    struct node paths = node_short(node_array(node, "paths"));
    result->path_count = json_array_size(paths.json);
    result->paths = pool_array(node->reading->pool, result->path_count, sizeof *result->paths);
    for (size_t i = 0; i < result->path_count; i++) {
        struct node path = node_object_at(&paths, i);
        node_require(&path, "name");
        read_figure(&path, &result->paths[i]);
    }
}

static void read_ranges(const struct node *node, struct result *result)
{
    struct node ranges = node_short(node_array(node, "ranges"));
    result->range_count = json_array_size(ranges.json);
    result->ranges = pool_array(node->reading->pool, result->range_count, sizeof *result->ranges);
    for (size_t i = 0; i < result->range_count; i++) {
        struct node range = node_object_at(&ranges, i);
        node_require(&range, "operands");
        result->ranges[i].operands = node_text(&range, "operands");
        read_loops(&range, result->ranges[i].figures);
    }
}

static void read_metrics(const struct node *node, struct result *result)
{
    struct node metrics = node_short(node_array(node, "metrics"));
    result->metric_count = json_array_size(metrics.json);
    result->metrics =
        pool_array(node->reading->pool, result->metric_count, sizeof *result->metrics);
    for (size_t i = 0; i < result->metric_count; i++) {
        struct node metric = node_object_at(&metrics, i);
        node_require(&metric, "name");
        node_require(&metric, "estimate");
        result->metrics[i] =
            (struct metric){node_text(&metric, "name"), node_text(&metric, "unit"),
                            node_number(&metric, "estimate"), node_number(&metric, "low"),
                            node_number(&metric, "high")};
        check_interval(&metric, result->metrics[i].low, result->metrics[i].high);
    }
}

static void read_per_input(const struct node *parent, struct result *result)
{
    struct node node = node_object(parent, "per-input");
    if (!node.json)
        return;
    result->per_input = pool_array(parent->reading->pool, 1, sizeof *result->per_input);
    *result->per_input = (struct per_input){
        .min_cycles = node_number(&node, "min"),
        .mean_cycles = node_number(&node, "mean"),
        .max_cycles = node_number(&node, "max"),
        .min_ns = node_number(&node, "min-ns"),
        .mean_ns = node_number(&node, "mean-ns"),
        .max_ns = node_number(&node, "max-ns"),
        .fastest = node_text(&node, "fastest"),
        .slowest = node_text(&node, "slowest"),
    };
}

static void read_versus(const struct node *parent, struct result *result)
{
    static const char *const verdicts[] = {"inconclusive", "same", "faster", "slower", NULL};
    struct node versus = node_object(parent, "versus");
    result->baseline = node_text(&versus, "baseline");
    for (int loop = 0; loop < LOOPS; loop++) {
        struct node node = node_object(&versus, loop_keys[loop]);
        if (!node.json)
            continue;
        node_require(&node, "ratio");
        result->versus[loop] = pool_array(parent->reading->pool, 1, sizeof(struct ratio));
        *result->versus[loop] = (struct ratio){
            node_number(&node, "ratio"), node_number(&node, "low"), node_number(&node, "high"),
            verdicts[node_choice(&node, "verdict", verdicts)]};
    }
}

static void read_check(const struct node *parent, struct result *result)
{
    struct node node = node_object(parent, "check");
    if (!node.json)
        return;
    result->check = pool_array(parent->reading->pool, 1, sizeof *result->check);
    *result->check = (struct check){node_number(&node, "inputs"), node_number(&node, "max-ulps"),
                                    node_text(&node, "input"), node_flag(&node, "skipped"),
                                    node_flag(&node, "exhaustive")};
}

static const char *read_failure(const struct node *parent)
{
    struct node node = node_object(parent, "failure");
    const char *command = node.json ? node_text(&node, "command") : NULL;

    return node.json
               ? pool_join(parent->reading->pool, node_text_list(&node, "details", "\n"), "\n",
                           command ? pool_printf(parent->reading->pool, "$ %s", command) : NULL)
               : NULL;
}

static const char *read_listing(const struct node *parent)
{
    struct node list = node_array(parent, "listing");
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(list.json); i++) {
        const char *line = node_scalar(node_as(node_item(&list, i), JSON_STRING));
        g_string_append_printf(text, "%s%s", i ? "\n" : "", line ? line : "");
    }
    return list.json ? pool_printf(parent->reading->pool, "%s", text->len ? text->str : "(none)")
                     : NULL;
}

static const char *read_borrowed(const struct node *parent)
{
    struct node list = node_array(parent, "borrowed");
    const size_t count = json_array_size(list.json);
    const char *first = count ? node_scalar(node_as(node_item(&list, 0), JSON_STRING)) : NULL;

    return first ? pool_printf(
                       parent->reading->pool,
                       "the old code takes %s%s from the work tree, so a change there goes unseen",
                       first,
                       count > 1 ? pool_printf(parent->reading->pool, " and %zu more", count - 1)
                                 : "")
                 : NULL;
}

static bool is_listed(const struct node *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(list->json); i++)
        if (g_strcmp0(node_scalar(node_as(node_item(list, i), JSON_STRING)), name) == 0)
            return true;
    return false;
}

static void add_input(Pool *pool, struct result *result, const char *shown, const char *identity)
{
    result->inputs = pool_join(pool, result->inputs, ", ", shown);
    result->inputs_key = pool_join(pool, result->inputs_key, ", ", identity);
}

static void read_arguments(const struct node *node, struct result *result)
{
    Pool *pool = node->reading->pool;
    struct node defaults = node_short(node_array(node, "default-inputs"));
    size_t count;
    const struct value *inputs = read_values(node, "inputs", &count);
    for (size_t i = 0; i < count; i++) {
        if (result->parameter_count && bsearch(&inputs[i], result->parameters,
                                               result->parameter_count, sizeof *inputs, by_name))
            continue;
        const char *input = pool_printf(pool, "%s=%s", inputs[i].name, inputs[i].text);
        const char *remark = is_listed(&defaults, inputs[i].name) ? "(default)" : NULL;
        add_input(pool, result, pool_join(pool, input, " ", remark), input);
    }
}

static void read_inputs(const struct node *node, struct result *result)
{
    Pool *pool = node->reading->pool;
    double rows = node_number(node, "rows"), reset_calls = node_number(node, "reset-every");
    const char *file = node_text(node, "inputs-file");
    const char *count =
        isnan(rows) ? NULL : pool_printf(pool, "%.0f row%s", rows, rows == 1 ? "" : "s");
    const char *order = node_text(node, "order");

    read_arguments(node, result);
    add_input(pool, result, pool_join(pool, count, " of ", file),
              pool_join(pool, count, " ", node_text(node, "inputs-digest")));
    if (order && count)
        add_input(pool, result, g_str_equal(order, "trace") ? "in order" : "drawn at random",
                  order);
    if (node_flag(node, "cold"))
        add_input(pool, result, "cold caches", "cold caches");
    if (result->feed) {
        const char *feed = pool_printf(pool, "feed %s", result->feed);
        add_input(pool, result, feed, feed);
    }
    /* Not of the identity: it says how often the same inputs are restored. */
    if (!isnan(reset_calls))
        add_input(
            pool, result,
            pool_printf(pool, "reset every %.0f call%s", reset_calls, reset_calls == 1 ? "" : "s"),
            NULL);
}

static void read_identity(const struct node *node, struct result *result)
{
    static const char *const kinds[] = {"function", "instruction", "snippet", NULL};
    Pool *pool = node->reading->pool;
    const char *variant = node_text(node, "variant"), *parameters = NULL;

    node_require(node, "name");
    result->name = node_text(node, "name");
    result->variant = variant ? variant : "";
    result->group = node_text(node, "group");
    result->workload = node_text(node, "workload");
    result->kind = node_choice(node, "kind", kinds);
    result->parameters = read_values(node, "parameters", &result->parameter_count);
    for (size_t i = 0; i < result->parameter_count; i++)
        parameters =
            pool_join(pool, parameters, ", ",
                      pool_join(pool, result->parameters[i].name, "=", result->parameters[i].text));
    result->parameters_text = parameters ? parameters : "";
}

void read_result(const struct node *node, struct result *result)
{
    struct node per = node_object(node, "per"), gate = node_object(node, "gate"),
                build = node_object(node, "build");
    *result = (struct result){
        .reasons = {node_text(node, "latency-reason"),
                    node_text(node, "reciprocal-throughput-reason")},
        .unit = node_text(&per, "unit"),
        .unit_count = node_number(&per, "count"),
        .calls_per_second = {node_number(node, "min-throughput"),
                             node_number(node, "max-throughput")},
        .calls = node_number(node, "calls"),
        .floor_cycles = node_number(node, "floor-cycles"),
        .measuring_seconds = node_number(node, "measuring-seconds"),
        .feed = node_text_list(node, "feed", "; "),
        .resolved = node_text(node, "resolved"),
        .call = node_text(node, "call"),
        .error = node_text(node, "error"),
        .skipped = node_text(node, "skipped"),
        .failure = read_failure(node),
        .lanes = node_number(node, "lanes"),
        .commit = node_text(node, "commit"),
        .build = pool_join(node->reading->pool, node_text(&build, "compiler"), " ",
                           node_text(&build, "cflags")),
        .listing = read_listing(node),
        .gate = node_text(&gate, "verdict"),
        .gate_attempts = node_number(&gate, "attempts"),
        .old_code = node_text(node, "old-code"),
        .borrowed = read_borrowed(node),
        .warnings = node_text_list(node, "warnings", "; "),
        .notes = node_text_list(node, "notes", "; "),
    };
    result->warnings = pool_join(node->reading->pool, result->warnings, "; ", result->borrowed);
    if (node_text(node, "unchecked-library"))
        result->warnings =
            pool_join(node->reading->pool, result->warnings, "; ",
                      pool_printf(node->reading->pool,
                                  "both sides were checked with one %s, so a change in its outputs "
                                  "goes unseen; each was timed with its own",
                                  node_text(node, "unchecked-library")));
    read_identity(node, result);
    read_inputs(node, result);
    read_loops(node, result->figures);
    read_paths(node, result);
    read_ranges(node, result);
    read_metrics(node, result);
    read_per_input(node, result);
    read_versus(node, result);
    read_check(node, result);
}
