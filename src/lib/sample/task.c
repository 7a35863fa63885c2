#include "lib/sample/task.h"

#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <math.h>

enum { UNROLL = 4, MOST_RUNS = 64 };

static double sample_cycles(const struct latput_timebase *base)
{
    return base->sample_ticks / base->ticks_per_cycle;
}

void latput_task_size(struct latput_task *task, double cycles, const struct latput_timebase *base)
{
    double wanted = fmax(sample_cycles(base), task->least_run_cycles) / cycles;

    if (task->most_edge_cycles > 0)
        wanted = fmax(wanted, fmin(LATPUT_LONG_RUN_CALLS, LATPUT_LONG_RUN_CYCLES / cycles));
    const double affordable =
        LATPUT_STAGING_SECONDS * latput_cycles_per_second(base) / task->staging_cycles;
    size_t iterations = (size_t)fmin(ceil(fmin(wanted, fmax(affordable, 16 * UNROLL))),
                                     (double)task->most_iterations);
    if (iterations >= 4 * UNROLL && iterations < task->most_iterations)
        iterations = iterations / UNROLL * UNROLL;
    double run_cycles = cycles * (double)iterations;
    bool is_short = task->most_edge_cycles > 0 && iterations > 1 &&
                    run_cycles < LATPUT_SHORT_RUN_CYCLES &&
                    (double)iterations < LATPUT_LONG_RUN_CALLS / 2;

    task->iterations = iterations;
    task->runs = (size_t)fmin(
        ceil(fmin(sample_cycles(base) / 2 / run_cycles, affordable / (double)iterations)),
        MOST_RUNS);
    task->lead_in_iterations = !is_short ? 0 : iterations >= 4 * UNROLL ? UNROLL : 1;
    task->samples =
        (size_t)fmin(ceil(LATPUT_MIN_SAMPLES_SECONDS * latput_cycles_per_second(base) / run_cycles),
                     LATPUT_MIN_SAMPLES);
    task->warm_up_iterations = task->samples > 1 ? iterations : 0;
}

double latput_run_cycles(const struct latput_run *run, struct latput_gate *gate)
{
    double lost = 0;
    double ticks = latput_gate_time(gate, run->loop, run->iterations, run->data, &lost).ticks;

    ticks -= fmin(gate->clock->time(gate->clock, run->loop, 0, run->data).ticks,
                  gate->clock->time(gate->clock, run->loop, 0, run->data).ticks);
    return ticks / gate->clock->base.ticks_per_cycle;
}

double latput_task_glimpse(struct latput_task *task, struct latput_gate *gate, double *first_cycles,
                           struct latput_error *error)
{
    const struct latput_timebase *base = &gate->clock->base;

    for (size_t iterations = 1;; iterations = latput_min(8 * iterations, task->most_iterations)) {
        double least = task->staging_cycles = INFINITY;
        for (int i = 0; i < 2; i++) {
            const double start = latput_seconds();
            struct latput_run run = task->prepare(task, iterations, false, error);
            if (!run.loop)
                return 0;
            task->staging_cycles = fmin(task->staging_cycles, (latput_seconds() - start) *
                                                                  latput_cycles_per_second(base) /
                                                                  (double)run.iterations);
            double cycles = latput_run_cycles(&run, gate) / (double)run.iterations;
            if (first_cycles && iterations == 1 && i == 0)
                *first_cycles = cycles;
            least = fmin(least, cycles);
        }
        /* A lone call can take thousands of cycles for being the first in a while. */
        if (least * (double)iterations >
                fmax(sample_cycles(base), task->least_run_cycles) * (iterations > 1 ? 0.25 : 2) ||
            iterations == task->most_iterations)
            return fmax(least, base->step_ticks / base->ticks_per_cycle / (double)iterations / 4);
    }
}

bool latput_task_warm_up(struct latput_task *task, size_t iterations, struct latput_gate *gate,
                         struct latput_error *error)
{
    while (iterations > 0) {
        struct latput_run run =
            task->prepare(task, latput_min(iterations, task->iterations), false, error);
        if (!run.loop)
            return false;
        latput_enter(gate->activity, LATPUT_IN_CALL);
        run.loop(run.iterations, run.data);
        iterations -= run.iterations;
    }
    return true;
}

static void add_reading(double sums[LATPUT_COUNTS], struct latput_reading reading)
{
    sums[LATPUT_ELAPSED] += reading.ticks;
    sums[LATPUT_COUNTED] += reading.cycles;
}

static bool take_sample(struct latput_task *task, struct latput_gate *gate, size_t iterations,
                        struct latput_sample *sample, struct latput_error *error)
{
    struct latput_clock *clock = gate->clock;
    double lost = 0;

    *sample = (struct latput_sample){0};
    for (size_t i = 0; i < task->runs; i++) {
        struct latput_run run;
        if (task->lead_in_iterations) {
            if (!(run = task->prepare(task, task->lead_in_iterations, true, error)).loop)
                return false;
            add_reading(sample->lead_in,
                        latput_gate_time(gate, run.loop, run.iterations, run.data, &lost));
        }
        if (!(run = task->prepare(task, iterations, false, error)).loop)
            return false;
        add_reading(sample->cycles,
                    latput_gate_time(gate, run.loop, run.iterations, run.data, &lost));
        add_reading(sample->idle, clock->time(clock, run.loop, 0, run.data));
        sample->calls += (double)run.calls;
    }
    double seconds = sample->cycles[LATPUT_ELAPSED] / clock->base.ticks_per_ns / 1e9;
    /* Another process leaves the caches cold, which only a long sample can bear. */
    sample->is_quiet =
        latput_gate_passed(gate, seconds) && (lost == 0 || seconds > LATPUT_MIN_SAMPLES_SECONDS);
    if (!sample->is_quiet)
        gate->waited_seconds +=
            task->staging_cycles * sample->calls / latput_cycles_per_second(&clock->base);
    sample->ns_per_cycle = gate->ticks_per_cycle / clock->base.ticks_per_ns;
    sample->cycles[LATPUT_ELAPSED] /= gate->ticks_per_cycle;
    sample->idle[LATPUT_ELAPSED] /= gate->ticks_per_cycle;
    sample->lead_in[LATPUT_ELAPSED] /= gate->ticks_per_cycle;
    return true;
}

/* A member's mean over some quiet samples, less outliers. No median would do on a timer that steps.
 */
static double mean_of(const struct latput_sample *samples, size_t count, const double *member,
                      double step_cycles)
{
    enum { MOST = 256 };
    double values[MOST], sum = 0, kept = 0;
    size_t used = 0;

    for (size_t i = 0; i < count && used < MOST; i++)
        if (samples[i].is_quiet || (used == 0 && i + 1 == count))
            values[used++] = *(const double *)((const char *)member + i * sizeof *samples);
    struct latput_range fences = latput_fences(values, used, 2 * step_cycles);
    for (size_t i = 0; i < used; i++)
        if (values[i] <= fences.high) {
            sum += values[i];
            kept++;
        }
    return sum / kept;
}

static void remove_overhead(const struct latput_task *task, const struct latput_timebase *base,
                            struct latput_sample *samples, size_t count, enum latput_count which)
{
    const double runs = (double)task->runs, step = base->step_ticks / base->ticks_per_cycle * runs;
    double overhead = mean_of(samples, count, &samples->idle[which], step);

    /* The line through a short and a long run meets zero calls at what their ends cost. */
    if (task->lead_in_iterations) {
        double lead_in = mean_of(samples, count, &samples->lead_in[which], step);
        double lead_calls = runs * (double)task->lead_in_iterations;
        double slope = (mean_of(samples, count, &samples->cycles[which], step) - lead_in) /
                       (runs * (double)task->iterations - lead_calls);
        overhead +=
            fmin(fmax(lead_in - slope * lead_calls - overhead, -2 * LATPUT_EDGE_CYCLES * runs),
                 task->most_edge_cycles * runs);
    }
    for (size_t i = 0; i < count; i++)
        samples[i].cycles[which] -= overhead;
}

size_t latput_task_sample(struct latput_task *task, struct latput_gate *gate,
                          struct latput_sample *samples, size_t quiet, size_t capacity,
                          struct latput_error *error)
{
    size_t count = 0;

    for (size_t recovering = 0; quiet > 0; count++) {
        struct latput_sample *sample = &samples[count];
        /* Up to a third shorter, by multiples of the golden ratio. */
        size_t cut = task->varies_length
                         ? latput_scale(count * 0x9e3779b97f4a7c15, task->iterations / 3 + 1)
                         : 0;
        if (!take_sample(task, gate,
                         task->iterations -
                             (task->iterations > 16 * UNROLL ? cut / UNROLL * UNROLL : cut),
                         sample, error))
            return 0;
        if (count + quiet >= capacity) {
            gate->is_disturbed |= !sample->is_quiet || recovering > 0;
            sample->is_quiet = true;
        } else if (!sample->is_quiet) {
            recovering = latput_gate_wait(gate, task->stays_put) || task->stays_put
                             ? task->recovery_samples
                             : recovering;
        } else if (recovering > 0) {
            recovering--;
            sample->is_quiet = false;
        }
        quiet -= sample->is_quiet;
    }
    for (enum latput_count which = LATPUT_ELAPSED; which < LATPUT_COUNTS; which++)
        remove_overhead(task, &gate->clock->base, samples, count, which);
    latput_enter(gate->activity, LATPUT_OWN_WORK);
    return latput_clock_check(gate->clock, error) ? count : 0;
}

static struct latput_run prepare_plain(struct latput_task *task, size_t iterations, bool is_lead_in,
                                       struct latput_error *error)
{
    const struct latput_plain_task *plain = (struct latput_plain_task *)task;

    (void)is_lead_in, (void)error;
    return (struct latput_run){plain->loop, plain->data, iterations,
                               iterations * plain->calls_per_iteration};
}

struct latput_plain_task latput_plain_task(latput_loop *loop, void *data,
                                           size_t calls_per_iteration)
{
    return (struct latput_plain_task){
        {prepare_plain, .most_iterations = 1 << 24, .recovery_samples = 1},
        loop,
        data,
        calls_per_iteration};
}
