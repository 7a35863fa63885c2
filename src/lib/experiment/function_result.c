#include "lib/experiment/function_result.h"

#include "lib/experiment/function_checks.h"
#include "lib/experiment/function_loops.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdio.h>

/* The throughput comes first, then the paths in order, and any extremes. */
enum { FIRST_PATH = 1 };

struct reduction {
    const struct latput_function_job *job;
    const struct latput_function_plan *plan;
    const struct latput_history *history;
    const struct latput_goal *goal;
    struct latput_job_result *result;
};

static const char *name_of(const struct latput_signature *signature, unsigned argument)
{
    return argument < signature->member_count ? signature->members[argument].name : "result";
}

static void name_link(const struct reduction *reduction, const struct latput_path *path, char *name,
                      size_t size)
{
    const struct latput_signature *signature = reduction->job->signature;
    const struct latput_call *call = &reduction->plan->call;
    const enum latput_file to = latput_link_file(&path->link, call);
    const char *separator = " to ";
    unsigned part = 0;

    while (part < call->convention.result_count &&
           memcmp(&call->convention.results[part].place, &path->link.from,
                  sizeof path->link.from) != 0)
        part++;
    if (path->word.bytes && path->word.buffer != LATPUT_RESULT_BUFFER)
        latput_append(name, size, "words written in %s",
                      latput_buffer_name(&reduction->job->inputs->buffers[path->word.buffer]));
    else if (part > 0)
        latput_append(name, size, "part %u of the result", part + 1);
    else
        latput_append(name, size, "result");
    for (unsigned i = 0; i < signature->argument_count; i++)
        if (latput_slots_of(call, path->arguments & 1U << i, to)) {
            latput_append(name, size, "%s%s", separator, name_of(signature, i));
            separator = ", ";
        }
}

static uint32_t buffer_arguments(const struct latput_inputs *inputs)
{
    uint32_t arguments = 0;
    for (size_t i = 0; i < inputs->buffer_count; i++)
        arguments |= 1U << inputs->buffers[i].member;
    return arguments;
}

static struct latput_recipe recipe_of(const struct reduction *reduction, int number)
{
    const struct latput_function_plan *plan = reduction->plan;
    const struct latput_path *path = number < 0 ? NULL : &plan->paths[number];
    const int shift = number * LATPUT_LOOPS_PER_PATH;
    struct latput_recipe recipe = latput_recipe(LATPUT_LOOP_THROUGHPUT, &plan->profile);

    recipe.floor = LATPUT_LOOP_FLOOR;
    recipe.bare = LATPUT_LOOP_BARE;
    if (!path || path->is_throughput_loop)
        return recipe;
    recipe.loop = LATPUT_LOOP_LATENCY + shift;
    recipe.bare = LATPUT_LOOP_BARE_LATENCY + shift;
    if (reduction->job->inputs->feed_count > 0)
        recipe.profile = &plan->feed_profile;
    if (!path->link.slots)
        return recipe;
    recipe.link = LATPUT_LOOP_LINK + shift;
    recipe.longer_link = LATPUT_LOOP_LONGER_LINK + shift;
    recipe.longer = path->is_judged ? LATPUT_LOOP_LONGER + shift : LATPUT_NO_LOOP;
    recipe.unchained = LATPUT_LOOP_THROUGHPUT;
    recipe.is_round_trip = latput_link_is_round_trip(&path->link, &plan->call);
    recipe.is_through_memory = path->link.from.file == LATPUT_MEMORY;
    recipe.starts_with_load =
        path->link.slots &
        latput_slots_of(&plan->call, buffer_arguments(reduction->job->inputs), LATPUT_INTEGER);
    if (latput_link_crosses_units(path, &plan->call, reduction->job->signature))
        recipe.link_surplus = 1.0 / path->lengthening;
    return recipe;
}

/* Runs of few calls have their ends taken out, but those are known only so well. */
static void add_edge_error(const struct reduction *reduction, struct latput_metric *metric,
                           bool uses_rings)
{
    const struct latput_function_plan *plan = reduction->plan;
    double calls = plan->reset_every ? (double)plan->reset_every : INFINITY;

    if (reduction->job->inputs->row_memory_bytes > LATPUT_CACHE_LINE)
        calls = (double)plan->most_calls;
    if (plan->ring_calls && !plan->reuses_buffers && uses_rings)
        calls = fmin(calls, (double)plan->ring_calls);
    if (latput_keeps_order(reduction->job->inputs))
        calls = fmin(calls, (double)latput_listed_rows(reduction->job->inputs));
    double error = LATPUT_EDGE_CYCLES / calls;
    /* A lone call overlaps no other, so its throughput may be anything down to a window less. */
    if (calls == 1 && metric->role == LATPUT_THROUGHPUT)
        error = fmin(LATPUT_DRAIN_CYCLES, metric->figure.cycles);
    if (error > reduction->goal->precision * metric->figure.cycles) {
        metric->figure.systematic += error;
        metric->shared_systematic += calls > 1 ? error / 2 : 0;
    }
}

static void add_path_metric(const struct reduction *reduction, int number)
{
    const struct latput_path *path = &reduction->plan->paths[number];
    const struct latput_signature *signature = reduction->job->signature;
    struct latput_recipe recipe = recipe_of(reduction, number);
    struct latput_metric *metric = latput_add_metric(reduction->result, LATPUT_LATENCY, &recipe,
                                                     reduction->history, reduction->goal);

    metric->chain = path->link.slots ? LATPUT_LINKED_CHAIN : LATPUT_REAL_CHAIN;
    if (path->is_fenced) {
        metric->chain = LATPUT_LINKED_CHAIN;
        metric->figure.not_chained = true;
        latput_append(metric->name, sizeof metric->name, "a fence after each call");
    }
    metric->round_trip = recipe.is_round_trip;
    add_edge_error(reduction, metric, path->link.slots);
    if (path->link.slots)
        name_link(reduction, path, metric->name, sizeof metric->name);
    for (size_t i = 0; i < path->feed_count; i++)
        latput_append(metric->name, sizeof metric->name, "%s%s feeds %s", i ? ", " : "",
                      name_of(signature, path->feeds[i].from),
                      name_of(signature, path->feeds[i].to));
}

/* A link to a pointer starts with a load that a real chain may not pay, and one through memory adds
 * stalls too. So a link is the latency only where a real chain clearly misses something. */
static void prefer_real_chains(const struct reduction *reduction)
{
    const struct latput_function_plan *plan = reduction->plan;
    struct latput_metric *metrics = reduction->result->metrics + FIRST_PATH;

    for (size_t i = 0; i < plan->path_count; i++)
        for (size_t j = 0; plan->paths[i].link.slots && j < plan->path_count; j++) {
            const struct latput_word *word = &plan->paths[i].word;
            const struct latput_figure *link = &metrics[i].figure;
            bool is_same_output =
                word->bytes && word->buffer != LATPUT_RESULT_BUFFER &&
                reduction->job->inputs->buffers[word->buffer].member == plan->paths[j].feeds->from;
            double real =
                metrics[j].figure.cycles * (is_same_output ? LATPUT_MEMORY_LINK_FACTOR : 1);
            if (metrics[j].chain == LATPUT_REAL_CHAIN &&
                link->cycles - link->systematic - LATPUT_LOAD_CYCLES - 1 <= real)
                metrics[i].role = LATPUT_SIDE_PATH;
        }
}

/* An expression's own results may turn subnormal, and so slow, where those of its link stay as
 * drawn. */
static void prefer_quicker_chain(const struct reduction *reduction)
{
    struct latput_metric *link = reduction->result->metrics + FIRST_PATH;
    bool is_slower = false;

    for (size_t i = 1; i < reduction->plan->path_count; i++)
        is_slower |= link[i].figure.cycles > link->figure.cycles && !link[i].figure.at_floor;
    for (size_t i = 0; i < reduction->plan->path_count; i++)
        if ((i > 0) == is_slower)
            link[i].role = LATPUT_SIDE_PATH;
}

static const char *why_no_latency(const struct reduction *reduction)
{
    const struct latput_signature *signature = reduction->job->signature;

    if (!reduction->plan->findings.effects.written &&
        (signature->result_is_ignored || signature->result->size == 0))
        return "the function has no result and writes no argument, so there is nothing to wait for";
    return "the function has no argument that could wait for the result before";
}

void latput_reduce_function(const void *parameters, const void *any_plan,
                            const struct latput_history *history, const struct latput_goal *goal,
                            struct latput_job_result *result)
{
    const struct latput_function_plan *plan = any_plan;
    const struct reduction reduction = {parameters, plan, history, goal, result};
    struct latput_recipe recipe = recipe_of(&reduction, -1);

    add_edge_error(&reduction, latput_add_metric(result, LATPUT_THROUGHPUT, &recipe, history, goal),
                   true);
    for (int i = 0; i < (int)plan->path_count; i++)
        add_path_metric(&reduction, i);
    if (plan->path_count > 1 && plan->paths[1].feed_count &&
        plan->paths[1].feeds->from == LATPUT_RESULT)
        prefer_quicker_chain(&reduction);
    else
        prefer_real_chains(&reduction);
    for (size_t i = FIRST_PATH; i < result->metric_count; i++)
        result->metrics[i].needs_precision =
            &result->metrics[i] == latput_headline(result, LATPUT_HEADLINE_LATENCY);
    result->no_latency = plan->path_count ? NULL : why_no_latency(&reduction);
    result->units_per_call = plan->units_per_call;
    result->lanes = latput_lanes(reduction.job->inputs);

    recipe = latput_recipe(LATPUT_LOOP_FLOOR, NULL);
    result->floor_cycles =
        latput_add_metric(result, LATPUT_DETAIL, &recipe, history, goal)->figure.cycles;
    result->working_loops &= ~((uint64_t)1 << LATPUT_LOOP_FLOOR);
    result->metric_count--; /* the others ask for its loop as long as they need it */
    for (int i = 0; plan->survey.rows > 0 && i < 2; i++) {
        recipe = latput_recipe(LATPUT_LOOP_FASTEST + i, NULL);
        latput_add_metric(result, LATPUT_DETAIL, &recipe, history, goal);
    }
}

static void describe_survey(struct latput_json *json, const struct latput_survey *survey,
                            const struct latput_metric *extremes)
{
    /* Inputs that cost the same can change places when they are measured again. */
    int least = extremes[1].figure.cycles < extremes[0].figure.cycles;
    double min = extremes[least].figure.cycles, max = extremes[!least].figure.cycles;
    double mean = fmin(fmax(survey->mean_cycles, min), max),
           ns = extremes->figure.ns / extremes->figure.cycles;

    latput_json_open(json, "per-input", '{');
    latput_json_number(json, "inputs", (double)survey->rows);
    latput_json_number(json, "min", min);
    latput_json_number(json, "max", max);
    latput_json_number(json, "mean", mean);
    latput_json_number(json, "min-ns", min * ns);
    latput_json_number(json, "max-ns", max * ns);
    latput_json_number(json, "mean-ns", mean * ns);
    latput_json_string(json, "fastest", survey->extreme_texts[least]);
    latput_json_string(json, "slowest", survey->extreme_texts[!least]);
    latput_json_close(json, '}');
}

static void describe_notes(struct latput_json *json, const struct latput_inputs *inputs,
                           const struct latput_function_plan *plan,
                           const struct latput_job_result *result)
{
    const struct latput_metric *latency = latput_headline(result, LATPUT_HEADLINE_LATENCY);
    const struct latput_profile *profile = &plan->profile;
    char copies[LATPUT_MAX_TEXT] = "", resets[LATPUT_MAX_TEXT] = "", calls[LATPUT_MAX_TEXT] = "";

    for (size_t i = 0; i < inputs->buffer_count && !*copies; i++)
        if (!inputs->buffers[i].is_state && !inputs->buffers[i].is_scratch &&
            plan->findings.effects.depends_on[i] >> i & 1)
            snprintf(copies, sizeof copies,
                     "for throughput, calls take turns over fresh copies of '%s', which the "
                     "function updates; if all calls share one, use state(BYTES)",
                     latput_buffer_name(&inputs->buffers[i]));
    if (plan->reset_every && !inputs->reset_every)
        snprintf(resets, sizeof resets,
                 "the figures are the mean of the first %zu calls after --reset%s; "
                 "--reset-every chooses another number",
                 plan->reset_every, plan->runs_out ? ", since later ones cost far less" : "");
    if (plan->keeps_state && !plan->reset_every && profile->pilot_iterations > 0 &&
        profile->pilot_iterations < LATPUT_PILOT_CALLS)
        snprintf(calls, sizeof calls,
                 "the function may keep a state, and there was time for only %.0f calls in a row; "
                 "a longer --max-time would show what it costs after more",
                 profile->pilot_iterations);
    bool is_cheaper_when_fed =
        inputs->feed_count > 0 && latency &&
        latency->figure.high < LATPUT_RUN_OUT_SHARE * result->metrics->figure.low;
    const char *notes[] = {
        plan->uses_threads ? "the function uses threads, so it was not pinned" : NULL,
        copies,
        resets,
        calls,
        inputs->unseen && plan->path_count > 0
            ? "the latency waits for nothing that is written through an expression's pointer; for "
              "that, use out or buffer()"
            : NULL,
        is_cheaper_when_fed
            ? "the fed values soon cost far less than the drawn ones, which the throughput is for"
            : NULL};
    latput_json_texts(json, "notes", notes, LATPUT_COUNT(notes));
}

void latput_describe_function(struct latput_json *json, const void *parameters,
                              const void *any_plan, const struct latput_job_result *result)
{
    const struct latput_function_job *job = parameters;
    const struct latput_function_plan *plan = any_plan;

    latput_json_string(json, "resolved",
                       job->target.file ? job->target.file
                       : *plan->file    ? plan->file
                                        : NULL);
    latput_describe_checks(json, plan, result);
    if (latput_has_failed(result))
        return;
    latput_json_string(json, "call", job->target.body ? "inline" : "direct");
    if (job->inputs->lanes > 1)
        latput_json_number(json, "lanes", job->inputs->lanes);
    latput_json_string(json, "order", latput_keeps_order(job->inputs) ? "trace" : "random");
    if (plan->reset_every)
        latput_json_number(json, "reset-every", (double)plan->reset_every);
    if (plan->units_per_call > 0) {
        latput_json_open(json, "per", '{');
        latput_json_number(json, "count", plan->units_per_call);
        latput_json_string(json, "unit", job->inputs->per_unit);
        latput_json_close(json, '}');
    }
    if (plan->survey.rows > 0)
        describe_survey(json, &plan->survey, result->metrics + FIRST_PATH + plan->path_count);
    describe_notes(json, job->inputs, plan, result);
}
