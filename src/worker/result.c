#include "worker/result.h"

#include "worker/describe.h"

#include <math.h>
#include <signal.h>

/* A trace, or buffers that must not be reused, are timed in one pass, whose start and end blur by
 * about this much. */
#define PASS_EDGE_CYCLES 30.0

struct writer {
    FILE *stream;
    const struct entry *entry;
    const struct board *board;
};

static void print_link(FILE *stream, const struct entry *entry, const struct latput_link *link)
{
    const struct latput_plan *plan = &entry->post->plan;
    const struct latput_signature *signature = entry->job->signature;
    uint32_t arguments = 0;
    const char *separator = " to ";

    if (link->origin.file == LATPUT_MEMORY) {
        size_t output = (link->origin.index - plan->convention.frame_bytes) / sizeof(void *);
        fprintf(stream, "last word written in %s",
                entry->job->inputs->buffers[plan->outputs[output]].fill.field.name);
    } else if (link->origin.index > 0 && link->origin.file != LATPUT_STACK) {
        fprintf(stream, "part %u of the result", link->origin.index + 1);
    } else {
        fputs("result", stream);
    }
    for (size_t i = 0; i < plan->convention.slot_count; i++)
        if (plan->convention.slots[i].file == link->to)
            arguments |= plan->convention.slots[i].arguments & link->arguments;
    for (size_t i = 0; i < signature->argument_count; i++)
        if (arguments >> i & 1) {
            fprintf(stream, "%s%s", separator, signature->arguments[i].name);
            separator = ", ";
        }
}

static void print_path_name(const struct writer *writer, const char *key, size_t index)
{
    const struct entry *entry = writer->entry;
    const struct latput_recipe *recipe = &entry->trial.schedule.recipes[index];
    char text[MAX_TEXT] = "";
    FILE *stream = entry->job->signature ? fmemopen(text, sizeof text - 1, "w") : NULL;

    if (stream) {
        print_link(stream, entry, &entry->post->plan.paths[index - 1]);
        fclose(stream);
    }
    if (recipe->name || *text)
        latput_json_string(writer->stream, key, recipe->name ? recipe->name : text);
    if (recipe->round_trip)
        latput_json_bool(writer->stream, "round-trip", true);
}

static void print_events(const struct writer *writer, const struct latput_figure *figure)
{
    const struct latput_events *events = &writer->board->events;

    for (size_t i = 0; i < events->count; i++) {
        fputs(i == 0 ? ",\"events\":{" : ",", writer->stream);
        latput_json_quote(writer->stream, events->list[i].name);
        fprintf(writer->stream, ":%.6g%s", figure->events[i], i + 1 == events->count ? "}" : "");
    }
    for (size_t i = 0; i < events->count; i++)
        if (latput_event_is_instructions(&events->list[i])) {
            latput_json_number(writer->stream, "ipc", figure->events[i] / figure->cycles);
            break;
        }
}

/* Leaves the object open. */
static void print_figure(const struct writer *writer, size_t index)
{
    const struct latput_figure *figure = &writer->entry->trial.figures[index];
    const struct post *post = writer->entry->post;
    FILE *stream = writer->stream;
    double systematic = figure->systematic;

    fprintf(stream, "{\"cycles\":%.6g", figure->cycles);
    latput_json_number(stream, "low", figure->low);
    latput_json_number(stream, "high", figure->high);
    latput_json_number(stream, "ns", figure->ns);
    latput_json_bool(stream, "converged", figure->converged);
    latput_json_bool(stream, "at-floor", figure->at_floor);
    latput_json_number(stream, "precision", (figure->high - figure->cycles) / figure->cycles);
    latput_json_number(stream, "rounds", figure->rounds);
    if (figure->cause)
        latput_json_string(stream, "cause", figure->cause);
    if ((post->supply.order == LATPUT_TRACE || post->supply.single_use) && post->supply.rows > 0 &&
        PASS_EDGE_CYCLES > 0.01 * figure->cycles * (double)post->supply.rows)
        systematic += PASS_EDGE_CYCLES / (double)post->supply.rows;
    if (systematic > 0)
        latput_json_number(stream, "systematic", systematic);
    if (figure->not_chained)
        latput_json_bool(stream, "not-chained", true);
    if (figure->kernel_time)
        latput_json_bool(stream, "kernel-time", true);
    if (figure->modes[1] > 0)
        fprintf(stream, ",\"modes\":[%.6g,%.6g]", figure->modes[0], figure->modes[1]);
    if (post->units_per_call > 0)
        latput_json_number(stream, "cycles-per-unit", figure->cycles / post->units_per_call);
    print_events(writer, figure);
}

static void print_member(const struct writer *writer, const char *key, int index)
{
    fprintf(writer->stream, ",\"%s\":%s", key, index < 0 ? "null" : "");
    if (index < 0)
        return;
    print_figure(writer, index);
    if (writer->entry->trial.schedule.recipes[index].role == LATPUT_LATENCY)
        print_path_name(writer, "link", index);
    fputc('}', writer->stream);
}

static void print_paths(const struct writer *writer)
{
    const struct latput_schedule *schedule = &writer->entry->trial.schedule;
    size_t count = 0;

    if (writer->entry->job->signature && writer->entry->post->plan.path_count < 2)
        return;
    for (size_t i = 0; i < schedule->figures; i++) {
        if (schedule->recipes[i].role != LATPUT_LATENCY &&
            schedule->recipes[i].role != LATPUT_SIDE_PATH)
            continue;
        fputs(count++ ? "," : ",\"paths\":[", writer->stream);
        print_figure(writer, i);
        print_path_name(writer, "name", i);
        fputc('}', writer->stream);
    }
    fputs(count ? "]" : "", writer->stream);
}

static int find_range(const struct latput_schedule *schedule, enum latput_role role,
                      const char *name)
{
    for (int i = 0; i < (int)schedule->figures; i++)
        if (schedule->recipes[i].role == role && strcmp(schedule->recipes[i].name, name) == 0)
            return i;
    return -1;
}

static void print_ranges(const struct writer *writer)
{
    const struct latput_schedule *schedule = &writer->entry->trial.schedule;
    size_t count = 0;

    for (size_t i = 0; i < schedule->figures; i++) {
        const struct latput_recipe *recipe = &schedule->recipes[i];
        if (recipe->role != LATPUT_RANGE_LATENCY && recipe->role != LATPUT_RANGE_THROUGHPUT)
            continue;
        int latency = find_range(schedule, LATPUT_RANGE_LATENCY, recipe->name);
        if (latency >= 0 && latency != (int)i)
            continue;
        fputs(count++ ? ",{\"operands\":" : ",\"ranges\":[{\"operands\":", writer->stream);
        latput_json_quote(writer->stream, recipe->name);
        print_member(writer, "latency", latency);
        print_member(writer, "reciprocal-throughput",
                     find_range(schedule, LATPUT_RANGE_THROUGHPUT, recipe->name));
        fputc('}', writer->stream);
    }
    fputs(count ? "]" : "", writer->stream);
}

static void print_row(const struct writer *writer, const char *key, size_t index)
{
    _Alignas(64) unsigned char row[MAX_ROW_BYTES];
    char text[MAX_TEXT] = "";

    latput_draw_rows(writer->entry->job, 0, index, 1, row);
    latput_row_text(text, sizeof text, writer->entry->job, row);
    latput_json_string(writer->stream, key, text);
}

static void print_survey(const struct writer *writer)
{
    const struct post *post = writer->entry->post;
    const struct latput_figure *extremes = &writer->entry->trial.figures[1 + post->plan.path_count];
    const size_t rows[2] = {post->plan.fastest_row, post->plan.slowest_row};
    /* Inputs that cost the same can change places when they are measured again. */
    int least = extremes[1].cycles < extremes[0].cycles;
    double min = extremes[least].cycles, max = extremes[!least].cycles;
    double mean = fmin(fmax(post->survey.mean_cycles, min), max),
           ns = extremes[0].ns / extremes[0].cycles;

    fprintf(writer->stream, ",\"per-input\":{\"inputs\":%zu", post->survey.rows);
    latput_json_number(writer->stream, "min", min);
    latput_json_number(writer->stream, "max", max);
    latput_json_number(writer->stream, "mean", mean);
    latput_json_number(writer->stream, "min-ns", min * ns);
    latput_json_number(writer->stream, "max-ns", max * ns);
    latput_json_number(writer->stream, "mean-ns", mean * ns);
    print_row(writer, "fastest", rows[least]);
    print_row(writer, "slowest", rows[!least]);
    fputc('}', writer->stream);
}

static void print_ratio(FILE *stream, const char *key, const struct latput_ratio *ratio)
{
    if (!ratio->verdict) {
        fprintf(stream, ",\"%s\":null", key);
        return;
    }
    fprintf(stream, ",\"%s\":{\"verdict\":\"%s\"", key, ratio->verdict);
    latput_json_number(stream, "ratio", ratio->ratio);
    latput_json_number(stream, "low", ratio->low);
    latput_json_number(stream, "high", ratio->high);
    latput_json_bool(stream, "converged", ratio->converged);
    fputc('}', stream);
}

static void print_comparison(FILE *stream, const struct entry *entry)
{
    const struct findings *findings = &entry->post->findings;

    if (findings->compared_rows > 0) {
        fprintf(stream, ",\"check\":{\"inputs\":%zu", findings->compared_rows);
        latput_json_number(stream, "max-ulps", findings->max_ulps);
        if (findings->max_ulps > 0)
            latput_json_string(stream, "input", findings->worst_input);
        fputc('}', stream);
    }
    if (entry_failed(entry))
        return;
    fputs(",\"versus\":{\"baseline\":", stream);
    latput_json_quote(stream, entry->baseline->job->name);
    print_ratio(stream, "latency", &entry->latency_ratio);
    print_ratio(stream, "reciprocal-throughput", &entry->throughput_ratio);
    fputc('}', stream);
}

static void print_inputs(FILE *stream, const struct latput_inputs *inputs)
{
    size_t defaults = 0;

    fprintf(stream, ",\"inputs\":{%s", inputs->description);
    for (size_t i = 0; i < inputs->source_count; i++)
        if (inputs->sources[i].draw == LATPUT_DEFAULT)
            fprintf(stream, "%s\"%s\":\"%s\"", defaults++ || *inputs->description ? "," : "",
                    inputs->sources[i].field.name, latput_default_text(&inputs->sources[i]));
    fputc('}', stream);
}

static void print_warnings(FILE *stream, const struct post *post)
{
    const char *const warnings[] = {
        post->findings.warning,
        post->survey.disturbed ? "the core was not quiet for all of the per-input mean" : "",
    };
    size_t count = 0;

    for (size_t i = 0; i < LATPUT_COUNT(warnings); i++)
        if (*warnings[i]) {
            fputs(count++ ? "," : ",\"warnings\":[", stream);
            latput_json_quote(stream, warnings[i]);
        }
    fputs(count ? "]" : "", stream);
}

static void print_function(const struct writer *writer)
{
    const struct entry *entry = writer->entry;
    const struct post *post = entry->post;
    FILE *stream = writer->stream;

    print_inputs(stream, entry->job->inputs);
    if (post->findings.resolved[0])
        latput_json_string(stream, "resolved", post->findings.resolved);
    print_warnings(stream, post);
    if (entry->baseline)
        print_comparison(stream, entry);
    if (entry_failed(entry))
        return;
    latput_json_string(stream, "call", "direct");
    latput_json_string(stream, "order", post->supply.order == LATPUT_TRACE ? "trace" : "random");
    latput_json_number(stream, "floor-cycles", latput_entry_floor(entry, writer->board));
    if (post->plan.path_count == 0)
        latput_json_string(
            stream, "latency-reason",
            latput_plan_no_latency(&post->plan, entry->job->signature->result.size > 0));
    if (post->units_per_call > 0) {
        fprintf(stream, ",\"per\":{\"count\":%.6g", post->units_per_call);
        latput_json_string(stream, "unit", entry->job->inputs->per_unit);
        fputc('}', stream);
    }
    if (post->plan.surveyed)
        print_survey(writer);
}

static void print_measurements(const struct writer *writer)
{
    const struct latput_trial *trial = &writer->entry->trial;
    int latency = latput_trial_latency(trial), throughput = latput_trial_throughput(trial);
    double calls = 0;

    print_member(writer, "latency", latency);
    print_member(writer, "reciprocal-throughput", throughput);
    if (throughput >= 0)
        latput_json_number(writer->stream, "max-throughput", 1e9 / trial->figures[throughput].ns);
    if (latency >= 0)
        latput_json_number(writer->stream, "min-throughput", 1e9 / trial->figures[latency].ns);
    print_paths(writer);
    print_ranges(writer);
    for (size_t i = 0; i < trial->history.count * trial->history.loops; i++)
        calls += (double)trial->history.costs[i].calls;
    latput_json_number(writer->stream, "calls", calls);
}

bool latput_entry_unsupported(const struct entry *entry)
{
    return entry->job->may_be_unsupported &&
           (entry->fatal_signal == SIGILL || entry->fatal_signal == SIGSEGV);
}

double latput_entry_floor(const struct entry *entry, const struct board *board)
{
    struct latput_recipe recipe = latput_recipe(LATPUT_THROUGHPUT, NULL, LATPUT_LOOP_FLOOR);
    struct latput_goal goal = {.base = &board->base};

    if (!entry->job->signature || entry_failed(entry))
        return 0;
    return latput_figure_of(&entry->trial.history, &recipe, &goal).cycles;
}

void latput_result_print(FILE *stream, const struct entry *entry, const struct board *board)
{
    const struct writer writer = {stream, entry, board};

    fprintf(stream, "{%s", entry->job->head);
    if (!entry_failed(entry))
        print_measurements(&writer);
    else
        fputs(",\"latency\":null,\"reciprocal-throughput\":null", stream);
    if (latput_entry_unsupported(entry))
        latput_json_string(stream, "skipped",
                           entry->fatal_signal == SIGILL
                               ? "this CPU lacks it, or it is privileged: it raises SIGILL"
                               : "it is privileged, or needs other operands: it raises SIGSEGV");
    else if (entry_failed(entry))
        latput_json_string(stream, "error", entry->post->error.text);
    if (entry->job->signature)
        print_function(&writer);
    latput_json_number(stream, "measuring-seconds", entry->seconds);
    fputc('}', stream);
}
