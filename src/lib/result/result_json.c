#include "lib/result/result_json.h"

struct result_writer {
    struct latput_json *json;
    const struct latput_job_result *result;
    const struct latput_result_style *style;
};

static const char *const headline_keys[] = {"latency", "reciprocal-throughput"};

static void write_flag(struct latput_json *json, const char *key, bool value)
{
    if (value)
        latput_json_bool(json, key, true);
}

static void write_numbers(struct latput_json *json, const char *key, const double *values,
                          size_t count)
{
    latput_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        latput_json_number(json, NULL, values[i]);
    latput_json_close(json, ']');
}

static void write_events(const struct result_writer *writer, const struct latput_figure *figure)
{
    const struct latput_events *events = writer->style->events;
    const double *instructions = NULL;

    if (events->count == 0)
        return;
    latput_json_open(writer->json, "events", '{');
    for (size_t i = 0; i < events->count; i++) {
        latput_json_number(writer->json, events->list[i].name, figure->events[i]);
        instructions =
            latput_event_is_instructions(&events->list[i]) ? &figure->events[i] : instructions;
    }
    latput_json_close(writer->json, '}');
    if (instructions)
        latput_json_number(writer->json, "ipc", *instructions / figure->cycles);
}

static void write_cycles(const struct result_writer *writer, const struct latput_metric *metric)
{
    static const char *const chains[] = {NULL, "real", "link"};
    const struct latput_figure *figure = &metric->figure;
    struct latput_json *json = writer->json;

    latput_json_number(json, "ns", figure->ns);
    latput_json_bool(json, "at-floor", figure->at_floor);
    if (figure->systematic > 0)
        latput_json_number(json, "systematic", figure->systematic);
    write_flag(json, "not-chained", figure->not_chained);
    write_flag(json, "kernel-time", figure->kernel_time);
    write_flag(json, "round-trip", metric->round_trip);
    latput_json_string(json, "chain", chains[metric->chain]);
    if (writer->result->units_per_call > 0)
        latput_json_number(json, "cycles-per-unit",
                           figure->cycles / writer->result->units_per_call);
    write_events(writer, figure);
}

/* Its name goes under NAME_KEY, if there is one. */
static void write_metric(const struct result_writer *writer, const char *key,
                         const struct latput_metric *metric, const char *name_key)
{
    struct latput_json *json = writer->json;

    if (!metric) {
        latput_json_raw(json, key, "null");
        return;
    }
    const struct latput_figure *figure = &metric->figure;
    latput_json_open(json, key, '{');
    if (name_key && *metric->name)
        latput_json_string(json, name_key, metric->name);
    latput_json_number(json, metric->unit ? "estimate" : "cycles", figure->cycles);
    latput_json_number(json, "low", figure->low);
    latput_json_number(json, "high", figure->high);
    latput_json_string(json, "unit", metric->unit);
    latput_json_bool(json, "converged", figure->converged);
    latput_json_number(json, "precision", (figure->high - figure->cycles) / figure->cycles);
    latput_json_number(json, "rounds", figure->rounds);
    latput_json_string(json, "cause", figure->cause);
    if (figure->modes[1] > 0)
        write_numbers(json, "modes", figure->modes, 2);
    if (!metric->unit)
        write_cycles(writer, metric);
    if (writer->style->keeps_raw_rounds)
        write_numbers(json, "raw-rounds", metric->rounds, metric->round_count);
    latput_json_close(json, '}');
}

/* The metrics of either role, if there are at least FEWEST. */
static void write_list(const struct result_writer *writer, const char *key, enum latput_role one,
                       enum latput_role other, size_t fewest)
{
    const struct latput_metric *listed[LATPUT_MAX_METRICS];
    size_t count = 0;

    for (size_t i = 0; i < writer->result->metric_count; i++)
        if (writer->result->metrics[i].role == one || writer->result->metrics[i].role == other)
            listed[count++] = &writer->result->metrics[i];
    if (count < fewest)
        return;
    latput_json_open(writer->json, key, '[');
    for (size_t i = 0; i < count; i++)
        write_metric(writer, NULL, listed[i], "name");
    latput_json_close(writer->json, ']');
}

static const struct latput_metric *find(const struct latput_job_result *result,
                                        enum latput_role role, const char *name)
{
    for (size_t i = 0; i < result->metric_count; i++)
        if (result->metrics[i].role == role && strcmp(result->metrics[i].name, name) == 0)
            return &result->metrics[i];
    return NULL;
}

static void write_ranges(const struct result_writer *writer)
{
    const struct latput_job_result *result = writer->result;
    bool is_open = false;

    for (const struct latput_metric *metric = result->metrics;
         metric < result->metrics + result->metric_count; metric++) {
        const struct latput_metric *latency = find(result, LATPUT_RANGE_LATENCY, metric->name),
                                   *throughput =
                                       find(result, LATPUT_RANGE_THROUGHPUT, metric->name);
        if (metric != (latency ? latency : throughput))
            continue;
        if (!is_open)
            latput_json_open(writer->json, "ranges", '[');
        is_open = true;
        latput_json_open(writer->json, NULL, '{');
        latput_json_string(writer->json, "operands", metric->name);
        write_metric(writer, headline_keys[LATPUT_HEADLINE_LATENCY], latency, NULL);
        write_metric(writer, headline_keys[LATPUT_HEADLINE_THROUGHPUT], throughput, NULL);
        latput_json_close(writer->json, '}');
    }
    if (is_open)
        latput_json_close(writer->json, ']');
}

static void write_versus(const struct result_writer *writer)
{
    struct latput_json *json = writer->json;

    latput_json_open(json, "versus", '{');
    latput_json_string(json, "baseline", writer->style->baseline);
    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        const struct latput_ratio *ratio = &writer->result->ratios[i];
        if (!ratio->verdict) {
            latput_json_raw(json, headline_keys[i], "null");
            continue;
        }
        latput_json_open(json, headline_keys[i], '{');
        latput_json_string(json, "verdict", ratio->verdict);
        latput_json_number(json, "ratio", ratio->ratio);
        latput_json_number(json, "low", ratio->low);
        latput_json_number(json, "high", ratio->high);
        latput_json_bool(json, "converged", ratio->converged);
        latput_json_close(json, '}');
    }
    latput_json_close(json, '}');
}

/* As a string: JSON's numbers do not hold 64 bits. */
static void write_address(struct latput_json *json, const char *key, uintptr_t address)
{
    char text[24];

    snprintf(text, sizeof text, "0x%lx", address);
    latput_json_string(json, key, text);
}

static void write_crash(struct latput_json *json, const struct latput_crash *crash)
{
    static const char *const causes[] = {[LATPUT_CRASH_SENT] = "sent",
                                         [LATPUT_CRASH_PROTECTION] = "protection-fault",
                                         [LATPUT_CRASH_STACK_OVERFLOW] = "stack-overflow",
                                         [LATPUT_CRASH_WILD_JUMP] = "wild-jump"};
    const char *name = latput_signal_name(crash->signal);
    char bytes[2 * sizeof crash->bytes + 1] = "";

    for (unsigned i = 0; i < crash->byte_count; i++)
        latput_append(bytes, sizeof bytes, "%02x", crash->bytes[i]);
    latput_json_open(json, "crash", '{');
    latput_json_string(json, "signal", name ? name : strsignal(crash->signal));
    latput_json_string(json, "cause", causes[crash->cause]);
    if (crash->has_address)
        write_address(json, "address", crash->address);
    if (crash->has_pc)
        write_address(json, "pc", crash->pc);
    latput_json_string(json, "bytes", *bytes ? bytes : NULL);
    latput_json_string(json, "object", *crash->object ? crash->object : NULL);
    if (crash->has_object)
        write_address(json, "offset", crash->offset);
    latput_json_close(json, '}');
}

void latput_result_write(struct latput_json *json, const struct latput_job_result *result,
                         const struct latput_result_style *style)
{
    static const char *const rate_keys[] = {"min-throughput", "max-throughput"};
    const struct result_writer writer = {json, result, style};

    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        const struct latput_metric *metric =
            latput_has_failed(result) ? NULL : latput_headline(result, i);
        write_metric(&writer, headline_keys[i], metric,
                     metric && metric->role == LATPUT_LATENCY ? "link" : NULL);
        if (metric)
            latput_json_number(json, rate_keys[i], 1e9 / metric->figure.ns);
    }
    latput_json_number(json, "measuring-seconds", result->seconds);
    if (latput_has_failed(result)) {
        latput_json_string(json, result->status == LATPUT_UNSUPPORTED ? "skipped" : "error",
                           style->whole_error ? style->whole_error : result->error.text);
        if (result->status == LATPUT_FAILED && result->crash.signal)
            write_crash(json, &result->crash);
        return;
    }
    latput_json_string(json, "latency-reason", result->no_latency);
    write_list(&writer, "paths", LATPUT_LATENCY, LATPUT_SIDE_PATH, style->lists_lone_path ? 1 : 2);
    write_ranges(&writer);
    write_list(&writer, "metrics", LATPUT_OTHER_METRIC, LATPUT_OTHER_METRIC, 1);
    if (style->baseline)
        write_versus(&writer);
    if (result->floor_cycles > 0)
        latput_json_number(json, "floor-cycles", result->floor_cycles);
    latput_json_number(json, "calls", result->calls);
}
