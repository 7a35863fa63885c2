/* The experiment "user loops": those of a program that uses the library, timed as they are. */
#include "lib/experiment/user_loops.h"

#include "lib/experiment/experiment.h"
#include "lib/sample/pilot.h"
#include "lib/stats/thresholds.h"

#include <math.h>

struct user_loops_plan {
    struct latput_profile profiles[LATPUT_HEADLINES];
    double least_run_cycles[LATPUT_HEADLINES];
};

/* A costly set-up is taken out, but its jitter is not. */
static double set_up_cycles(const struct latput_plain_task *plain, struct latput_clock *clock)
{
    double ticks = INFINITY;
    for (int i = 0; i < 3; i++)
        ticks = fmin(ticks, clock->time(clock, plain->loop, 0, plain->data).ticks);
    return ticks / clock->base.ticks_per_cycle;
}

static bool prepare(const struct latput_step_context *context)
{
    const struct latput_user_loops *job = context->parameters;
    const struct latput_pilot_limits limits = latput_pilot_limits(
        context->shared->precision, context->shared->max_seconds, LATPUT_PROGRAM_BYTES);
    struct user_loops_plan *plan = context->plan;
    struct latput_error *error = &context->reply->error;

    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        struct latput_plain_task plain = latput_plain_task(job->loops[i], job->data, 1);
        double first;
        if (!job->loops[i])
            continue;
        plain.task.least_run_cycles = plan->least_run_cycles[i] =
            fmin(20 * set_up_cycles(&plain, context->gate->clock), LATPUT_LONG_CALL_CYCLES);
        plan->profiles[i].cycles = latput_task_glimpse(&plain.task, context->gate, &first, error);
        if (latput_takes_no_time(plan->profiles[i].cycles))
            return latput_fail(error,
                               "a loop takes no time: the compiler has probably removed its work");
        if (!latput_pilot(&plain.task, context->gate, &limits, first, &plan->profiles[i], error))
            return false;
    }
    return true;
}

static bool sample(const struct latput_step_context *context)
{
    const struct latput_user_loops *job = context->parameters;
    const struct user_loops_plan *plan = context->plan;
    uint64_t random = context->request->seed;

    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        struct latput_plain_task plain = latput_plain_task(job->loops[i], job->data, 1);
        if (!(context->request->loops >> i & 1))
            continue;
        plain.task.least_run_cycles = plan->least_run_cycles[i];
        latput_task_plan(&plain.task, &plan->profiles[i], plan->profiles[i].cycles,
                         context->request->effort, context->shared->max_seconds,
                         &context->gate->clock->base, &random);
        if (!latput_task_measure(&plain.task, context->gate, &context->shared->events,
                                 &context->reply->round, i, &context->reply->error))
            return false;
    }
    return true;
}

static void reduce(const void *parameters, const void *any_plan,
                   const struct latput_history *history, const struct latput_goal *goal,
                   struct latput_job_result *result)
{
    const struct latput_user_loops *job = parameters;
    const struct user_loops_plan *plan = any_plan;

    result->no_latency = job->loops[LATPUT_HEADLINE_LATENCY] ? NULL : "no loop was given";
    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        struct latput_recipe recipe = latput_recipe(i, &plan->profiles[i]);
        if (job->loops[i])
            latput_add_metric(result,
                              i == LATPUT_HEADLINE_LATENCY ? LATPUT_LATENCY : LATPUT_THROUGHPUT,
                              &recipe, history, goal);
    }
}

const struct latput_experiment latput_user_loops_experiment = {
    "user loops", .steps = {[LATPUT_PREPARE] = prepare, [LATPUT_SAMPLE] = sample}, reduce};
