/* The experiment "snippet": loops that the command has assembled. */
#include "lib/experiment/experiment.h"
#include "lib/experiment/snippet_job.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum {
    LOOPS_PER_FIGURE = 2,
    MIN_ROUNDS = 6, /* there are no inputs or calls to vary, and a table has thousands of jobs */
};

struct snippet_plan {
    double cycles[LATPUT_MAX_METRICS *
                  LOOPS_PER_FIGURE]; /* of an iteration; 0 until a round has looked */
};

static struct latput_snippet_loop loop_of(const struct latput_snippet_job *job, size_t number)
{
    const struct latput_snippet_figure *figure = &job->figures[number / LOOPS_PER_FIGURE];
    if (number % LOOPS_PER_FIGURE == 0)
        return figure->loop;
    return figure->helper.run ? figure->helper : figure->bare;
}

/* Once in a process: only a runner has snippets. */
static char *scratch_memory(void)
{
    static char *scratch = MAP_FAILED;

    if (scratch == MAP_FAILED)
        scratch = mmap(NULL, LATPUT_SCRATCH_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return scratch == MAP_FAILED ? NULL : scratch + LATPUT_SCRATCH_BYTES / 2;
}

static bool sample_loop(const struct latput_step_context *context, int number, char *scratch)
{
    struct latput_snippet_loop loop = loop_of(context->parameters, number);
    struct latput_plain_task plain = latput_plain_task(loop.run, scratch, loop.instances);
    double *cycles = &((struct snippet_plan *)context->plan)->cycles[number];
    struct latput_error *error = &context->reply->error;

    if (*cycles == 0)
        *cycles = latput_task_glimpse(&plain.task, context->gate, NULL, error);
    if (latput_takes_no_time(*cycles))
        return latput_fail(error, "its loop ends without doing its iterations");
    latput_task_size(&plain.task, *cycles, &context->gate->clock->base);
    plain.task.samples *= context->request->effort;
    plain.task.warm_up_iterations /= 4;
    return latput_task_measure(&plain.task, context->gate, &context->shared->events,
                               &context->reply->round, number, error);
}

static bool sample(const struct latput_step_context *context)
{
    char *scratch = scratch_memory();

    if (!scratch)
        return latput_fail(&context->reply->error, "out of memory");
    for (int number = 0; number < LATPUT_MAX_LOOPS; number++)
        if (context->request->loops >> number & 1 && !sample_loop(context, number, scratch))
            return false;
    return true;
}

static void reduce(const void *parameters, const void *plan, const struct latput_history *history,
                   const struct latput_goal *goal, struct latput_job_result *result)
{
    const struct latput_snippet_job *job = parameters;

    (void)plan;
    for (int i = 0; i < (int)job->figure_count; i++) {
        const struct latput_snippet_figure *figure = &job->figures[i];
        struct latput_recipe recipe = latput_recipe(LOOPS_PER_FIGURE * i, NULL);
        if (figure->helper.run)
            recipe.link = recipe.loop + 1;
        else if (figure->bare.run)
            recipe.bare = recipe.loop + 1;
        struct latput_metric *metric =
            latput_add_metric(result, figure->role, &recipe, history, goal);
        metric->round_trip = figure->round_trip;
        snprintf(metric->name, sizeof metric->name, "%s", figure->name ? figure->name : "");
    }
}

static void explain_death(const void *parameters, const struct latput_activity *activity,
                          struct latput_reply *reply)
{
    const struct latput_snippet_job *job = parameters;

    (void)activity;
    if (!job->may_be_unsupported || (reply->signal != SIGILL && reply->signal != SIGSEGV))
        return;
    reply->status = LATPUT_UNSUPPORTED;
    latput_fail(&reply->error,
                reply->signal == SIGILL
                    ? "this CPU lacks it, or it is privileged: it raises SIGILL"
                    : "it is privileged, or needs other operands: it raises SIGSEGV");
}

const struct latput_experiment latput_snippet_experiment = {
    "snippet", MIN_ROUNDS,   .lists_lone_path = true, {[LATPUT_SAMPLE] = sample},
    reduce,    explain_death};
