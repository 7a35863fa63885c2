#include "lib/experiment/function_trials.h"

#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_PAIRS = 6, MOST_PAIRS = 128 };

bool latput_begin_timed_trial(const struct latput_subject *subject, unsigned trial, double cycles)
{
    return latput_trial_begin(subject->frames.activity, subject->context->request->failed_trials,
                              trial,
                              cycles / latput_cycles_per_second(&subject->context->shared->base));
}

/* Runs of two kinds, timed in turn, so that a busy sibling slows both. */
struct pairs {
    double share; /* by which they may differ */
    double usual[MOST_PAIRS], excess[MOST_PAIRS];
    size_t count;
    double start_seconds;
    bool are_alike;
};

/* Returns whether more pairs are needed. */
static bool add_pair(struct pairs *pairs, double usual, double other)
{

    pairs->usual[pairs->count] = usual;
    pairs->excess[pairs->count++] = other - usual;
    bool is_late =
        latput_seconds() > pairs->start_seconds + LATPUT_TRIAL_SECONDS && pairs->count >= 3;
    if (pairs->count < FEWEST_PAIRS && !is_late)
        return true;
    struct latput_estimate excess =
        latput_estimate(pairs->excess, pairs->count, LATPUT_TRIM, LATPUT_99_PERCENT);
    double allowed =
        pairs->share * latput_quantile(pairs->usual, pairs->count, 0.5) + LATPUT_EDGE_CYCLES;
    /* Where the inputs scatter too much to tell, chance must not choose the method. */
    pairs->are_alike = fabs(excess.value) < fmax(allowed, excess.half_width);
    return fabs(fabs(excess.value) - allowed) < excess.half_width && pairs->count < MOST_PAIRS &&
           !is_late;
}

static void run_untimed(const struct latput_subject *subject, struct latput_run run, size_t calls)
{
    latput_enter(subject->frames.activity, LATPUT_IN_CALL);
    run.loop(calls, run.data);
}

static struct latput_run part_of(struct latput_run run, const struct latput_call_task *task,
                                 size_t first, size_t calls)
{
    return (struct latput_run){run.loop, (char *)run.data + first * task->layout.frame_bytes, calls,
                               calls};
}

bool latput_try_reuse(struct latput_subject *subject, bool updates_a_ring)
{
    struct latput_function_plan *plan = subject->plan;
    struct latput_gate *gate = subject->context->gate;
    struct pairs pairs = {LATPUT_REUSE_CHANGE, .start_seconds = latput_seconds()};
    struct latput_call_task task;
    const size_t lap = plan->ring_calls;
    /* That would undo updates, and replay drawn values. */
    const bool can_refill = !updates_a_ring && !latput_rows_vary(subject->job->inputs, false);

    plan->reuses_buffers = true;
    if (!latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL))
        return false;
    latput_task_size(&task.task, plan->profile.cycles, &gate->clock->base);
    const size_t calls =
        latput_min(latput_max(task.task.iterations, 2 * lap), task.task.most_iterations);
    /* The first lap of a run has fresh buffers, and the last has the most used ones. */
    for (bool more = task.task.iterations > lap && calls > lap &&
                     latput_begin_timed_trial(subject, LATPUT_REUSE_TRIAL,
                                              (double)calls * plan->profile.cycles);
         more;) {
        const uint64_t random = subject->frames.rows.random;
        struct latput_run run = task.task.prepare(&task.task, calls, false, subject->error);
        if (!run.loop)
            return false;
        /* The very first calls find the predictors cold, whatever their buffers hold. */
        size_t first_lap = latput_min(lap, run.calls / 2), cold = latput_min(first_lap / 2, 4),
               timed = first_lap - cold;
        run_untimed(subject, run, cold);
        struct latput_run first = part_of(run, &task, cold, timed),
                          last = part_of(run, &task, run.calls - timed, timed);
        double fresh = latput_run_cycles(&first, gate);
        run_untimed(subject, part_of(run, &task, first_lap, 0), run.calls - first_lap - timed);
        double used = latput_run_cycles(&last, gate);
        /* Calls cost a little more just after any filling, so the used contents are filled in again
         * too. A large difference may come from what the calls wrote, and stands. */
        if (can_refill &&
            fabs(used - fresh) < LATPUT_FILLING_SHARE * fresh + 3 * LATPUT_EDGE_CYCLES) {
            subject->frames.rows.random = random;
            if (!task.task.prepare(&task.task, calls, false, subject->error).loop)
                return false;
            run_untimed(subject, run, cold);
            used = latput_run_cycles(&first, gate);
        }
        more = add_pair(&pairs, fresh, used);
    }
    latput_trial_end(subject->frames.activity);
    plan->reuses_buffers = pairs.are_alike;
    return true;
}

/* What the chain has put in the fed buffer, at evenly spread places in a run. */
struct snapshots {
    const struct latput_buffer *buffer;
    unsigned char *bytes; /* with room for one more */
    size_t count, size;
};

static bool take_snapshots(struct latput_subject *subject, const struct latput_path *path,
                           struct snapshots *snapshots)
{
    const struct latput_signature *signature = subject->job->signature;
    struct latput_call_task chain;

    if (!latput_call_task(&chain, subject, LATPUT_LOOP_LATENCY, path))
        return false;
    latput_task_size(&chain.task, subject->plan->profile.cycles,
                     &subject->context->gate->clock->base);
    size_t calls = latput_min(latput_max(chain.task.iterations, snapshots->count) + 1,
                              chain.task.most_iterations);
    struct latput_run run = chain.task.prepare(&chain.task, calls, false, subject->error);
    struct latput_extent extent;
    if (!run.loop || !latput_extent_of(snapshots->buffer, run.data, &extent, subject->error))
        return false;
    subject->frames.made_calls = run.calls - 1;
    snapshots->size =
        subject->frames.objects[snapshots->buffer - subject->job->inputs->buffers].filled_bytes;
    free(snapshots->bytes);
    snapshots->bytes = malloc((snapshots->count + 1) * snapshots->size + 1);
    if (!snapshots->bytes)
        return latput_fail(subject->error, "out of memory");
    for (size_t i = 0, done = 0; i < snapshots->count; i++) {
        size_t end = (i + 1) * (run.calls - 1) / snapshots->count;
        run_untimed(subject, part_of(run, &chain, done, 0), end - done);
        done = end;
        memcpy(snapshots->bytes + i * snapshots->size,
               *latput_buffer_pointer(signature, snapshots->buffer,
                                      part_of(run, &chain, done, 0).data) -
                   extent.origin,
               snapshots->size);
    }
    return true;
}

/* One lap of the throughput loop; NAN on failure. Both kinds copy as much just before it. */
static double lap_cycles(struct latput_call_task *task, const struct snapshots *snapshots,
                         bool is_evolved)
{
    struct latput_subject *subject = task->subject;
    struct latput_run run =
        task->task.prepare(&task->task, snapshots->count, false, subject->error);
    struct latput_extent extent;

    for (size_t i = 0; run.loop && i < run.calls; i++) {
        void *frame = part_of(run, task, i, 0).data;
        unsigned char *start =
            *latput_buffer_pointer(subject->job->signature, snapshots->buffer, frame);
        if (!latput_extent_of(snapshots->buffer, frame, &extent, subject->error))
            return NAN;
        start -= extent.origin;
        size_t bytes = latput_min(extent.bytes, snapshots->size);
        unsigned char *fresh =
            memcpy(snapshots->bytes + snapshots->count * snapshots->size, start, bytes);
        memcpy(start, is_evolved ? snapshots->bytes + i * snapshots->size : fresh, bytes);
    }
    return run.loop ? latput_run_cycles(&run, subject->context->gate) : NAN;
}

bool latput_try_chain(struct latput_subject *subject, const struct latput_path *path,
                      bool *costs_the_same)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    const struct latput_function_plan *plan = subject->plan;
    struct snapshots snapshots = {&inputs->buffers[latput_buffer_at(inputs, path->feeds->to)]};
    struct pairs pairs = {LATPUT_CHAIN_CHANGE, .start_seconds = latput_seconds()};
    struct latput_call_task task;
    bool done = true;

    snapshots.count = (size_t)fmin((double)plan->ring_calls,
                                   ceil(LATPUT_SHORT_RUN_CYCLES / plan->profile.cycles));
    snapshots.count = latput_min(snapshots.count, plan->reset_every ? plan->reset_every
                                                                    : subject->frames.most_calls);
    for (bool more = true; done && more;) {
        done = take_snapshots(subject, path, &snapshots) &&
               latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL) &&
               !isnan(lap_cycles(&task, &snapshots, false)) &&
               !isnan(lap_cycles(&task, &snapshots, false));
        /* Whichever comes second finds the new loop a little warmer. */
        double cycles[2] = {0};
        for (size_t i = pairs.count; done && i < pairs.count + 2; i++)
            done = !isnan(cycles[i % 2] = lap_cycles(&task, &snapshots, i % 2));
        more = done && add_pair(&pairs, cycles[false], cycles[true]);
    }
    free(snapshots.bytes);
    *costs_the_same = pairs.are_alike;
    return done;
}

enum { MOST_WATCHED = 1024, PASSES = 3 };

/* Times each of the first COUNT calls of a run on its own. */
static bool time_each_call(struct latput_call_task *task, size_t count, bool resets, double *cycles)
{
    struct latput_subject *subject = task->subject;
    struct latput_clock *clock = subject->context->gate->clock;
    double passes[MOST_WATCHED][PASSES], idle = 0;

    task->layout.resets = resets;
    subject->frames.reset_every = SIZE_MAX;
    for (int pass = 0; pass < PASSES; pass++) {
        subject->frames.calls_since_reset = 1;
        if (!latput_frames_stage(&subject->frames, &task->layout, count, subject->error))
            return false;
        latput_enter(subject->frames.activity, LATPUT_IN_CALL);
        for (size_t i = 0; i < count; i++) {
            void *frame = subject->frames.memory.start + i * task->layout.frame_bytes;
            passes[i][pass] = clock->time(clock, task->loop, 1, frame).ticks;
            cycles[i] = clock->time(clock, task->loop, 0, frame).ticks;
        }
        idle += latput_estimate(cycles, count, LATPUT_TRIM, LATPUT_95_PERCENT).value / PASSES;
    }
    subject->frames.reset_every = subject->frames.calls_since_reset = 0;
    for (size_t i = 0; i < count; i++)
        cycles[i] = (latput_quantile(passes[i], PASSES, 0.5) - idle) / clock->base.ticks_per_cycle;
    return true;
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

/* Where one step down fits the values best, by least squares. */
static size_t steepest_drop(const double *values, size_t count)
{
    double mean = mean_of(values, count), surplus = 0, most = 0;
    size_t place = 1;

    for (size_t i = 1; i < count; i++) {
        surplus += values[i - 1] - mean;
        double fit = surplus / sqrt((double)(i * (count - i)));
        if (fit > most) {
            most = fit;
            place = i;
        }
    }
    return place;
}

/* Sets GOOD to the calls before the state runs out, if it does within COUNT. */
static bool find_run_out(struct latput_call_task *task, size_t count, size_t *good)
{
    double cycles[MOST_WATCHED];

    if (!time_each_call(task, count, true, cycles))
        return false;
    size_t drop = steepest_drop(cycles, count);
    double early = mean_of(cycles, drop), limit = LATPUT_RUN_OUT_SHARE * early;
    if (mean_of(cycles + drop, count - drop) > fmin(limit, early - LATPUT_EDGE_CYCLES))
        return true;
    /* The first calls of any run find the predictors cold, with or without a reset. */
    if (!time_each_call(task, latput_min(drop + 8, count), false, cycles))
        return false;
    *good = mean_of(cycles, drop) < limit ? drop : *good;
    return true;
}

bool latput_try_reset(struct latput_subject *subject)
{
    struct latput_call_task task;

    if (!latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL))
        return false;
    double cost = latput_task_glimpse(&task.task, subject->context->gate, NULL, subject->error);
    if (cost == 0)
        return false;
    latput_task_size(&task.task, cost, &subject->context->gate->clock->base);
    size_t count = latput_min(task.task.iterations, MOST_WATCHED), good = count;
    if (count > 1 && !find_run_out(&task, count, &good))
        return false;
    subject->plan->runs_out = good < count;
    subject->frames.reset_every = subject->plan->reset_every = good;
    return true;
}
