/* The public interface: the command's sampler and estimator, with rounds in the caller's process.
 */
#include "call/bench.h"
#include "measure/machine.h"
#include "measure/trial.h"

#include <stdlib.h>

struct measurement {
    struct latput_options options;
    struct latput_result *result;
    cpu_set_t allowed;
    struct latput_clock clock;
    struct latput_events events;
    struct latput_trial trial;
    struct latput_round round;
    struct latput_task *tasks[LATPUT_MAX_LOOPS];
};

static struct measurement *begin(const struct latput_options *options, struct latput_result *result)
{
    struct measurement *measurement = calloc(1, sizeof *measurement);

    *result = (struct latput_result){0};
    if (!measurement) {
        latput_fail(&result->error, "out of memory");
        return NULL;
    }
    measurement->result = result;
    measurement->clock.cycles.fd = -1;
    if (options)
        measurement->options = *options;
    if (!(measurement->options.precision > 0))
        measurement->options.precision = LATPUT_DEFAULT_PRECISION;
    if (!(measurement->options.max_seconds > 0))
        measurement->options.max_seconds = LATPUT_DEFAULT_MAX_SECONDS;
    sched_getaffinity(0, sizeof measurement->allowed, &measurement->allowed);
    return measurement;
}

static bool open_counters(struct measurement *measurement)
{
    struct latput_error *error = &measurement->result->error;
    struct latput_machine machine;

    return latput_machine_probe(&machine, LATPUT_ANY_CPU, measurement->options.counter, error) &&
           latput_events_prepare(&measurement->events, measurement->options.events,
                                 latput_pfm_encode, &machine.base.place, error) &&
           latput_clock_open(&measurement->clock, &machine.base, error);
}

static bool end(struct measurement *measurement, bool measured)
{
    latput_clock_close(&measurement->clock);
    latput_history_free(&measurement->trial.history);
    sched_setaffinity(0, sizeof measurement->allowed, &measurement->allowed);
    free(measurement);
    return measured;
}

static void fill_result(struct measurement *measurement, const char *no_latency)
{
    struct latput_result *result = measurement->result;
    const struct latput_trial *trial = &measurement->trial;
    int latency = latput_trial_latency(trial), throughput = latput_trial_throughput(trial);

    result->latency =
        latency < 0 ? (struct latput_figure){.cause = no_latency} : trial->figures[latency];
    result->throughput = throughput < 0 ? (struct latput_figure){.cause = "no loop was given"}
                                        : trial->figures[throughput];
    result->counter = measurement->clock.base.pmu ? LATPUT_COUNTER_PMU : LATPUT_COUNTER_CALIBRATED;
    result->ghz = trial->history.conditions[trial->history.count - 1].ghz;
}

/* Runs rounds of the COUNT tasks, all of them each time, until every figure has converged. */
static bool run_rounds(struct measurement *measurement, size_t count, const char *no_latency)
{
    struct latput_error *error = &measurement->result->error;
    struct latput_trial *trial = &measurement->trial;
    struct latput_timebase *base = &measurement->clock.base;
    const struct latput_goal goal = {measurement->options.precision, LATPUT_MIN_ROUNDS, base,
                                     &measurement->events};
    const struct latput_sampler sampler = {&measurement->clock, &measurement->events,
                                           latput_seconds() + measurement->options.max_seconds,
                                           NULL};

    while (latput_trial_wanted(trial, false) &&
           !latput_trial_expired(trial, sampler.deadline - latput_seconds())) {
        if (!latput_sample_round(&sampler, measurement->tasks, count,
                                 &measurement->round.conditions, error) ||
            !latput_trial_add(trial, &measurement->round, base, error))
            return false;
        latput_trial_review(trial, &goal, false);
    }
    if (!latput_calibration_holds(&trial->history, &goal, error))
        return false;
    latput_trial_review(trial, &goal, true);
    fill_result(measurement, no_latency);
    return true;
}

bool latput_time_loops(latput_loop *latency, latput_loop *throughput, void *data,
                       const struct latput_options *options, struct latput_result *result)
{
    latput_loop *const loops[] = {latency, throughput};
    const enum latput_role roles[] = {LATPUT_LATENCY, LATPUT_THROUGHPUT};
    struct latput_plain_task tasks[2];
    struct measurement *measurement = begin(options, result);
    int count = 0;

    if (!measurement)
        return false;
    if (!latency && !throughput)
        return end(measurement, latput_fail(&result->error, "no loop was given"));
    if (!open_counters(measurement))
        return end(measurement, false);
    for (int i = 0; i < 2; i++) {
        if (!loops[i])
            continue;
        size_t iterations = latput_fit_iterations(&measurement->clock, loops[i], data);
        if (iterations == 0)
            return end(measurement,
                       latput_fail(&result->error, "a loop takes no time: the compiler "
                                                   "has probably removed its work"));
        tasks[count] =
            latput_plain_task((struct latput_stretch){loops[i], data, iterations, iterations},
                              &measurement->round.costs[count]);
        measurement->tasks[count] = &tasks[count].task;
        measurement->trial.schedule.recipes[count] = latput_recipe(roles[i], NULL, count);
        count++;
    }
    measurement->trial.schedule.figures = measurement->trial.schedule.loops = count;
    return end(measurement, run_rounds(measurement, count, "no loop was given"));
}

static bool plan_function(struct latput_plan *plan, const struct latput_function *function,
                          struct latput_error *error)
{
    unsigned char pattern[LATPUT_STACK_BYTES / 2];

    if (function->row_size > sizeof pattern)
        return latput_fail(error, "a row is larger than the limit of %zu bytes", sizeof pattern);
    /* All of a row counts as one argument. As any scalar, these bytes are not zero. */
    memset(pattern, 0x41, sizeof pattern);
    if (!latput_convention_find(&plan->convention, function,
                                &(struct latput_span){0, function->row_size, pattern}, 1, error))
        return false;
    latput_plan_paths(plan, 1, true);
    return true;
}

static bool time_bench(struct measurement *measurement, struct latput_bench *bench,
                       struct latput_plan *plan)
{
    latput_bench_pilot(bench, &measurement->clock, bench->supply.rows, plan);
    measurement->trial.schedule = latput_plan_schedule(plan, measurement->events.count > 0);
    bench->effort = latput_trial_effort(&measurement->trial, measurement->options.precision);
    size_t count = latput_bench_tasks(bench, latput_trial_wanted(&measurement->trial, true),
                                      &measurement->round, measurement->tasks);
    return run_rounds(measurement, count, latput_plan_no_latency(plan, true));
}

bool latput_time_function(const struct latput_function *function, const void *rows, size_t count,
                          const struct latput_options *options, struct latput_result *result)
{
    struct measurement *measurement = begin(options, result);
    struct latput_plan plan = {0};
    struct latput_bench bench = {.plan = &plan, .supply = {LATPUT_SHUFFLED, count}};

    if (!measurement)
        return false;
    if (count == 0)
        return end(measurement, latput_fail(&result->error, "no rows were given"));
    if (!plan_function(&plan, function, &result->error) || !open_counters(measurement))
        return end(measurement, false);

    size_t frame_bytes = latput_plan_frame_bytes(&plan);
    unsigned char *frames = calloc(count, frame_bytes + 1);
    if (!frames)
        return end(measurement, latput_fail(&result->error, "out of memory"));
    for (size_t i = 0; i < count; i++)
        latput_convention_pack(&plan.convention, function,
                               (const char *)rows + i * function->row_size,
                               frames + i * frame_bytes);
    bench.frames = frames;
    bool measured =
        latput_bench_open(&bench, function->address, &measurement->clock.base, &result->error) &&
        time_bench(measurement, &bench, &plan);
    latput_bench_close(&bench);
    free(frames);
    return end(measurement, measured);
}
