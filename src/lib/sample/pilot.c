#include "lib/sample/pilot.h"

#include "lib/base/memory.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_WINDOWS = 32, MOST_GROWTH_BYTES = 256 << 20 };

/* Consecutive samples. Each window is about as long as all before it. */
struct window {
    size_t first, count;
    double iterations_before;
    double cycles, error; /* of an iteration */
    bool grows;           /* it touched new pages, and kept them */
};

struct pilot {
    struct latput_task *task;
    struct latput_gate *gate;
    struct latput_sample *samples;
    double *work;
    size_t sample_count, resident_bytes;
    struct window windows[MOST_WINDOWS];
    size_t window_count;
    double iterations, start_seconds;
    double interrupted_share; /* 0 until the control has run */
};

static long page_faults(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

static struct latput_scatter scatter_from(const struct pilot *pilot, size_t first,
                                          bool with_unquiet)
{
    return latput_scatter_of(pilot->samples + first, pilot->sample_count - first, LATPUT_ELAPSED,
                             with_unquiet, &pilot->gate->clock->base, pilot->work);
}

static bool take_window(struct pilot *pilot, size_t quiet, struct latput_error *error)
{
    enum { COUNTED_PAGES = 128 }; /* the kernel's count of resident pages can lag by half that */
    size_t capacity = latput_sample_capacity(pilot->task, quiet), first = pilot->sample_count;
    struct latput_sample *samples =
        realloc(pilot->samples, (first + capacity) * (sizeof *samples + sizeof(double)));

    if (!samples) {
        latput_fail(error, "out of memory");
        return false;
    }
    pilot->samples = samples;
    pilot->work = (double *)(samples + first + capacity);
    memset(samples + first, 0, latput_min(capacity, quiet + quiet / 2 + 8) * sizeof *samples);
    long faults = page_faults();
    size_t count =
        latput_task_sample(pilot->task, pilot->gate, samples + first, quiet, capacity, error);
    faults = page_faults() - faults;
    if (count == 0)
        return false;

    size_t before = pilot->resident_bytes;
    if (faults > 0)
        pilot->resident_bytes = latput_resident_bytes();
    pilot->sample_count += count;
    struct latput_scatter scatter = scatter_from(pilot, first, false);
    pilot->windows[pilot->window_count++] = (struct window){
        first,
        count,
        pilot->iterations,
        scatter.typical,
        scatter.typical * sqrt(scatter.typical_variance / (double)quiet),
        faults > 0 && (faults < COUNTED_PAGES ||
                       pilot->resident_bytes > before + faults * getpagesize() / 2)};
    for (size_t i = first; i < pilot->sample_count; i++)
        pilot->iterations += samples[i].calls;
    return true;
}

/* By how much more than chance and SHARE the later window differs: -1, 0 or 1. */
static int change(const struct window *earlier, const struct window *later, double share)
{
    /* The later window has the better estimate of the scatter. */
    double error = later->error * sqrt(1 + (double)later->count / (double)earlier->count);
    double limit = share * later->cycles + 3 * error;
    return (later->cycles > earlier->cycles + limit) - (later->cycles < earlier->cycles - limit);
}

/* The first window from which on the cost is as in the last. */
static size_t first_settled(const struct pilot *pilot)
{
    const struct window *last = &pilot->windows[pilot->window_count - 1];
    size_t first = pilot->window_count - 1;

    while (first > 0 && (last->grows || !pilot->windows[first - 1].grows) &&
           !change(&pilot->windows[first - 1], last, LATPUT_SETTLED_CHANGE))
        first--;
    return first;
}

static bool is_drifting(const struct pilot *pilot)
{
    const struct window *last = &pilot->windows[pilot->window_count - 1];
    return pilot->window_count >= 6 && abs(change(last - 2, last - 1, LATPUT_DRIFTING_CHANGE) +
                                           change(last - 1, last, LATPUT_DRIFTING_CHANGE)) == 2;
}

static double footprint_bytes(const struct pilot *pilot, const struct latput_pilot_limits *limits)
{
    return fmax((double)pilot->resident_bytes - (double)limits->resident_bytes, 0);
}

static bool is_movable(const struct pilot *pilot, const struct latput_pilot_limits *limits)
{
    return footprint_bytes(pilot, limits) < LATPUT_MOVABLE_BYTES;
}

/* How long it can take for the caches to hold what they will of the loop's memory. */
static double filling_iterations(const struct pilot *pilot,
                                 const struct latput_pilot_limits *limits, double cycles)
{
    return fmin(footprint_bytes(pilot, limits), LATPUT_LARGEST_CACHE_BYTES) / 64 *
           fmin(LATPUT_VISITS_PER_LINE, LATPUT_CYCLES_PER_LINE / cycles);
}

static bool has_own_spikes(const struct pilot *pilot, const struct latput_scatter *scatter)
{
    return scatter->whole >
           scatter->typical * (1 + LATPUT_SPIKE_SHARE + 2 * pilot->interrupted_share);
}

/* Finds what share of the reference chain's time goes to outliers: none of those is its own. */
static bool run_control(struct pilot *pilot, struct latput_error *error)
{
    const struct latput_timebase *base = &pilot->gate->clock->base;
    struct latput_plain_task control = latput_plain_task(latput_arch_unit_chain, NULL, 1);

    control.task.least_run_cycles = LATPUT_LONG_RUN_CYCLES;
    control.task.stays_put = pilot->task->stays_put;
    latput_task_size(&control.task, LATPUT_CHAIN_LENGTH, base);
    size_t quiet = (size_t)ceil(LATPUT_CONTROL_SECONDS * latput_cycles_per_second(base) /
                                LATPUT_CHAIN_LENGTH / (double)control.task.iterations);
    struct pilot own = {&control.task, pilot->gate};
    bool done = take_window(&own, quiet, error);
    if (done) {
        struct latput_scatter scatter = scatter_from(&own, 0, false);
        pilot->interrupted_share =
            fmin(fmax(scatter.whole / scatter.typical - 1, 0), LATPUT_MOST_INTERRUPTED_SHARE);
    }
    free(own.samples);
    return done;
}

/* The variance that decides a long mean's, as a sample's. Where the cost has a period, what one
 * sample has too much the next lacks, which blocks of them show. */
static double variance_in_blocks(const struct latput_sample *samples, size_t count, double mean,
                                 double most_excess)
{
    const size_t length = count / 8;
    double squares = 0, excess = 0, total = 0, calls = 0, used = 0;

    for (size_t i = 0; i < 8 * length; i++) {
        double own = samples[i].cycles[LATPUT_ELAPSED] - mean * samples[i].calls;
        if (samples[i].is_quiet && own <= most_excess) {
            excess += own;
            calls += samples[i].calls;
            used++;
        }
        if ((i + 1) % length == 0) {
            squares += excess * excess;
            total += excess;
            excess = 0;
        }
    }
    return used > 0 ? (squares - total * total / 8) * 8 / 7 * used / pow(mean * calls, 2)
                    : INFINITY;
}

static void summarize(const struct pilot *pilot, const struct latput_pilot_limits *limits,
                      bool has_spikes, struct latput_profile *profile)
{
    const struct window *settled = &pilot->windows[first_settled(pilot)];
    const struct latput_sample *samples = pilot->samples + settled->first;
    struct latput_scatter scatter = scatter_from(pilot, settled->first, true);
    size_t first, last;
    bool is_periodic =
        has_spikes &&
        scatter.spike_cycles > LATPUT_UNMISTAKABLE_SPIKE * scatter.typical * samples->calls &&
        latput_spikes_are_periodic(samples, pilot->sample_count - settled->first, LATPUT_ELAPSED,
                                   scatter.typical, scatter.spike_cycles, &first, &last);
    /* Outside quiet samples, only a period tells the function's spikes from the host's. */
    if (!is_periodic)
        scatter = scatter_from(pilot, settled->first, false);
    has_spikes &= scatter.spikes > 0 && has_own_spikes(pilot, &scatter);
    double variance =
        has_spikes && !is_periodic ? scatter.whole_variance : scatter.typical_variance;

    profile->cycles = fmax(has_spikes ? scatter.whole : scatter.typical, profile->cycles / 16);
    profile->warm_up_iterations += settled->iterations_before;
    profile->pilot_iterations = pilot->iterations;
    profile->recovery_cycles =
        is_movable(pilot, limits)
            ? filling_iterations(pilot, limits, profile->cycles) * profile->cycles
            : INFINITY;
    profile->varies = has_spikes || variance > pow(LATPUT_STEADY_SCATTER, 2);
    profile->is_drifting = is_drifting(pilot);
    struct latput_scatter rest = scatter;
    rest.typical += (double)scatter.spikes * scatter.spike_cycles /
                    (pilot->iterations - settled->iterations_before);
    if (profile->varies && (!has_spikes || (is_periodic && !has_own_spikes(pilot, &rest))))
        profile->most_excess_cycles = 2 * scatter.fence_cycles;
    variance = fmin(variance, variance_in_blocks(samples, pilot->sample_count - settled->first,
                                                 profile->cycles,
                                                 has_spikes ? INFINITY : scatter.fence_cycles));
    /* Then the least number of rounds about reaches the precision. */
    profile->round_iterations = samples->calls * variance / pow(2 * limits->precision, 2);
    /* However regular the cost, one sample more or less of it must not make a round an outlier. */
    if (profile->varies && !has_spikes && !profile->is_pure)
        profile->round_iterations =
            fmax(profile->round_iterations,
                 samples->calls * sqrt(scatter.typical_variance) / limits->precision);
    if (has_spikes) {
        profile->interrupted_share = profile->most_excess_cycles > 0 ? 0 : pilot->interrupted_share;
        profile->spike_cycles = scatter.spike_cycles;
        profile->spike_distance =
            (pilot->iterations - settled->iterations_before) / (double)scatter.spikes;
    }
}

static double sample_iterations(const struct pilot *pilot)
{
    return (double)(pilot->task->iterations * pilot->task->runs);
}

static double working_seconds(const struct pilot *pilot)
{
    return latput_seconds() - pilot->gate->waited_seconds - pilot->start_seconds;
}

static bool is_full(const struct pilot *pilot, const struct latput_pilot_limits *limits)
{
    return pilot->sample_count > LATPUT_MOST_SAMPLES / 2 || pilot->window_count == MOST_WINDOWS ||
           (pilot->resident_bytes > limits->resident_bytes + MOST_GROWTH_BYTES &&
            pilot->windows[pilot->window_count - 1].grows);
}

/* Whether another window would overrun the time for a cost that will not settle. */
static bool is_late(const struct pilot *pilot, const struct latput_pilot_limits *limits)
{
    return 1.5 * working_seconds(pilot) > limits->most_seconds;
}

static bool run_until_settled(struct pilot *pilot, const struct latput_pilot_limits *limits,
                              struct latput_error *error)
{
    for (double quiet = fmin((double)pilot->task->samples, 2);;) {
        pilot->task->stays_put = !is_movable(pilot, limits);
        if (!take_window(pilot, (size_t)quiet, error))
            return false;
        const struct window *last = &pilot->windows[pilot->window_count - 1],
                            *settled = &pilot->windows[first_settled(pilot)];
        double wanted =
            fmin(limits->iterations, pilot->iterations * limits->seconds / working_seconds(pilot));
        if (!is_late(pilot, limits))
            wanted = fmax(wanted, filling_iterations(pilot, limits, last->cycles));
        double missing = ceil((wanted - pilot->iterations) / sample_iterations(pilot)),
               taken = (double)pilot->sample_count;
        bool is_settled = settled < last && !last->grows &&
                          pilot->sample_count - settled->first >= 2 * LATPUT_MIN_SAMPLES;
        if (is_full(pilot, limits) || (missing <= 0 && (is_settled || is_late(pilot, limits))))
            return true;
        quiet = missing > 0 ? fmin(fmax(missing, ceil(taken / 4)), taken) : taken;
    }
}

/* One interruption looks like a spike, but it does not come again in a window of its own; and many
 * come in the reference chain too. */
static bool confirm_spikes(struct pilot *pilot, const struct latput_pilot_limits *limits,
                           bool *has_spikes, struct latput_error *error)
{
    const double second = latput_cycles_per_second(&pilot->gate->clock->base);
    struct latput_scatter scatter = scatter_from(pilot, 0, true);

    /* Small outliers among the first samples are only their cold start. */
    if (scatter.spike_cycles <
        LATPUT_UNMISTAKABLE_SPIKE * scatter.typical * sample_iterations(pilot))
        scatter = scatter_from(pilot, pilot->windows[first_settled(pilot)].first, true);
    for (int looks = 0;
         (*has_spikes = has_own_spikes(pilot, &scatter)) && !is_full(pilot, limits) &&
         (looks == 0 || (scatter.spikes < LATPUT_SPIKES_PER_ROUND - 1 && !is_late(pilot, limits)));
         looks++) {
        double quiet = (double)pilot->sample_count;
        if (looks == 0 && scatter.spikes < 2 &&
            scatter.spike_cycles > LATPUT_LONGEST_INTERRUPT_SECONDS * second)
            quiet *= fmax(fmin(4, limits->most_seconds / working_seconds(pilot)), 1);
        if (!take_window(pilot, (size_t)fmin(quiet, LATPUT_MOST_SAMPLES / 2.0), error))
            return false;
        scatter = scatter_from(pilot, pilot->windows[pilot->window_count - 1].first, true);
        if (looks == 0 && has_own_spikes(pilot, &scatter) && !run_control(pilot, error))
            return false;
    }
    return true;
}

struct latput_pilot_limits latput_pilot_limits(double precision, double max_seconds,
                                               size_t resident_bytes)
{
    double seconds = LATPUT_PILOT_SHARE * max_seconds;
    return (struct latput_pilot_limits){LATPUT_PILOT_CALLS *
                                            fmax(max_seconds / LATPUT_DEFAULT_MAX_SECONDS, 1),
                                        seconds, seconds, precision, resident_bytes};
}

bool latput_pilot(struct latput_task *task, struct latput_gate *gate,
                  const struct latput_pilot_limits *limits, double first_cycles,
                  struct latput_profile *profile, struct latput_error *error)
{
    const struct latput_timebase *base = &gate->clock->base;
    struct pilot pilot = {task, gate, .resident_bytes = latput_resident_bytes()};

    latput_task_size(task, profile->cycles, base);
    bool is_first_as_the_rest =
        task->samples == 1 && first_cycles < (1 + 2 * LATPUT_SETTLED_CHANGE) * profile->cycles;
    profile->warm_up_iterations = is_first_as_the_rest ? 0
                                  : task->samples == 1 ? 1
                                                       : 2 * (double)task->iterations;
    if (2 * profile->cycles > limits->most_seconds / 2 * latput_cycles_per_second(base))
        return true;
    task->varies_length = !task->lead_in_iterations;
    pilot.start_seconds = working_seconds(&pilot);
    bool has_spikes, done = run_until_settled(&pilot, limits, error) &&
                            confirm_spikes(&pilot, limits, &has_spikes, error);
    if (done)
        summarize(&pilot, limits, has_spikes, profile);
    task->varies_length = false;
    free(pilot.samples);
    return done;
}
