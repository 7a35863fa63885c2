/* The side of a step that runs the code under test. */
#include "lib/experiment/rounds.h"

#include <math.h>
#include <sys/stat.h>

/* The least of two readings, as an interrupt may come between the clocks. */
static double other_threads_seconds(void)
{
    double least = INFINITY;
    for (int i = 0; i < 2; i++) {
        double own = latput_seconds_on(CLOCK_THREAD_CPUTIME_ID);
        least = fmin(least, latput_seconds_on(CLOCK_PROCESS_CPUTIME_ID) - own);
    }
    return least;
}

static bool is_only_thread(void)
{
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 && folder.st_nlink == 3;
}

/* Threads inherit a pinning, and would then take turns on one CPU. */
static bool check_unpinned(const struct latput_step_context *context, latput_step_function *step)
{
    const double thread_seconds = 5e-6; /* less than any thread takes to start */
    bool others_are_ours = context->shared->owns_process || is_only_thread();
    double before = other_threads_seconds();
    bool done = step(context);

    context->reply->uses_threads =
        others_are_ours && other_threads_seconds() > before + thread_seconds;
    return done;
}

static bool run_timed(struct latput_step_context *context, latput_step_function *step,
                      struct latput_clock *clock)
{
    struct latput_shared *shared = context->shared;
    struct latput_conditions *conditions = &context->reply->round.conditions;
    struct latput_gate gate;

    double share = context->request->step == LATPUT_SAMPLE ? 1 : LATPUT_PILOT_PATIENCE;

    latput_gate_open(&gate, clock, &shared->activity, share * shared->patience_seconds);
    context->gate = &gate;
    bool done = step(context);
    context->gate = NULL;
    latput_enter(&shared->activity, LATPUT_OWN_WORK);
    *conditions = latput_gate_close(&gate);
    shared->patience_seconds -= conditions->waited_seconds;
    shared->base = clock->base;
    return done;
}

void latput_serve(const struct latput_measurement *member, struct latput_shared *shared)
{
    const struct latput_request *request = &member->slot->request;
    const struct latput_measurement *baseline = request->has_baseline ? member->baseline : NULL;
    struct latput_reply *reply = &member->slot->reply;
    struct latput_step_context context = {shared,
                                          member->parameters,
                                          baseline ? baseline->parameters : NULL,
                                          baseline ? baseline->name : NULL,
                                          request,
                                          reply,
                                          member->slot->plan};
    latput_step_function *step = member->experiment->steps[request->step];
    struct latput_clock clock = {.cycles.fd = -1};
    const double start = latput_seconds();
    bool done;

    latput_enter(&shared->activity, LATPUT_OWN_WORK);
    shared->base.place.is_unpinned = request->is_unpinned;
    if (request->step == LATPUT_PREPARE || request->step == LATPUT_SAMPLE)
        done = latput_clock_open(&clock, &shared->base, &reply->error) &&
               run_timed(&context, step, &clock);
    else
        done =
            latput_place_pin(&shared->base.place, &reply->error) && check_unpinned(&context, step);
    latput_clock_close(&clock);
    reply->seconds = latput_seconds() - start;
    if (reply->status == LATPUT_PENDING)
        reply->status = done ? LATPUT_DONE : LATPUT_FAILED;
}
