#include "lib/sample/cost.h"

#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdlib.h>

struct sums {
    double count, calls, cycles, squares;
};

static void add_sample(struct sums *sums, const struct latput_sample *sample,
                       enum latput_count which)
{
    sums->count++;
    sums->calls += sample->calls;
    sums->cycles += sample->cycles[which];
    sums->squares += sample->cycles[which] * sample->cycles[which] / sample->calls;
}

static double relative_variance(const struct sums *sums)
{
    double ratio = sums->squares * sums->calls / (sums->cycles * sums->cycles) - 1;
    return sums->count > 1 && ratio > 0 ? ratio * sums->count / (sums->count - 1) : 0;
}

static double excess_of(const struct latput_sample *sample, enum latput_count which, double typical)
{
    return sample->cycles[which] - typical * sample->calls;
}

/* A sample that was not quiet counts too, if no sibling could have added that much. */
static bool has_spike(const struct latput_sample *sample, enum latput_count which, double typical,
                      double spike_cycles)
{
    double excess = excess_of(sample, which, typical);
    return excess > spike_cycles / 2 && excess < 3 * spike_cycles &&
           (sample->is_quiet || excess > LATPUT_UNMISTAKABLE_SPIKE * typical * sample->calls);
}

struct latput_scatter latput_scatter_of(const struct latput_sample *samples, size_t count,
                                        enum latput_count which, bool with_unquiet,
                                        const struct latput_timebase *base, double *work)
{
    struct sums all = {0}, inside = {0};
    size_t quiet = 0, outliers = 0;

    for (size_t i = 0; i < count; i++)
        if (samples[i].is_quiet)
            work[quiet++] = samples[i].cycles[which] / samples[i].calls;
    double steps = 2 * base->step_ticks / base->ticks_per_cycle / samples->calls;
    double median = fabs(latput_quantile(work, quiet, 0.5));
    struct latput_range fences =
        latput_fences(work, quiet, fmax(LATPUT_FENCE_SHARE * median, steps));
    double unmistakable =
        with_unquiet ? fmax((1 + LATPUT_UNMISTAKABLE_SPIKE) * median, fences.high) : INFINITY;
    for (const struct latput_sample *sample = samples; sample < samples + count; sample++) {
        double value = sample->cycles[which] / sample->calls;
        if (sample->is_quiet || value > unmistakable)
            add_sample(&all, sample, which);
        if (sample->is_quiet && value <= fences.high)
            add_sample(&inside, sample, which);
    }
    struct latput_scatter scatter = {inside.cycles / inside.calls, all.cycles / all.calls,
                                     relative_variance(&inside), relative_variance(&all)};
    double excess = 0;
    scatter.fence_cycles = (fences.high - scatter.typical) * samples->calls;
    for (const struct latput_sample *sample = samples; sample < samples + count; sample++)
        if (sample->cycles[which] > (sample->is_quiet ? fences.high : unmistakable) * sample->calls)
            excess += work[outliers++] = excess_of(sample, which, scatter.typical);
    latput_sort(work, outliers);
    for (double left = excess / 2; outliers > 0 && left > 0; left -= scatter.spike_cycles)
        scatter.spike_cycles = work[--outliers];
    for (size_t i = 0; scatter.spike_cycles > 0 && i < count; i++)
        scatter.spikes += has_spike(&samples[i], which, scatter.typical, scatter.spike_cycles);
    return scatter;
}

bool latput_spikes_are_periodic(const struct latput_sample *samples, size_t count,
                                enum latput_count which, double typical, double spike_cycles,
                                size_t *first, size_t *last)
{
    double shortest = INFINITY, longest = 0, distance = 0, longest_sample = 0;
    size_t spikes = 0;

    for (size_t i = 0; i < count; i++) {
        distance += samples[i].calls;
        longest_sample = fmax(longest_sample, samples[i].calls);
        if (!has_spike(&samples[i], which, typical, spike_cycles))
            continue;
        if (spikes++ == 0) {
            *first = i;
        } else {
            shortest = fmin(shortest, distance);
            longest = fmax(longest, distance);
        }
        *last = i;
        distance = 0;
    }
    return spikes >= 3 && shortest > 2 * longest_sample && longest - shortest < 2 * longest_sample;
}

/* Few samples have a spike, so each counts, quiet or not; but only the quiet ones give its size. If
 * they are periodic, whole periods make the mean exact. */
static double mean_with_spikes(const struct latput_sample *samples, size_t count,
                               enum latput_count which, double typical, double spike_cycles,
                               double most_excess)
{
    struct sums ordinary = {0};
    double calls = 0, spikes[2] = {0}, excess[2] = {0};
    size_t first = 0, last = 0;

    if (latput_spikes_are_periodic(samples, count, which, typical, spike_cycles, &first, &last)) {
        samples += first + 1;
        count = last - first;
    }
    for (const struct latput_sample *sample = samples; sample < samples + count; sample++) {
        calls += sample->calls;
        if (has_spike(sample, which, typical, spike_cycles)) {
            spikes[sample->is_quiet]++;
            excess[sample->is_quiet] += excess_of(sample, which, typical);
        } else if (sample->is_quiet && excess_of(sample, which, typical) <= most_excess) {
            add_sample(&ordinary, sample, which);
        }
    }
    double size =
        spikes[true] > 0 ? excess[true] / spikes[true] : excess[false] / fmax(spikes[false], 1);
    /* Where many samples have a spike, the typical cost has part of it. */
    double without = ordinary.calls > 0 ? ordinary.cycles / ordinary.calls : typical;
    size += (typical - without) * calls / (double)count;
    return without + size * (spikes[false] + spikes[true]) / calls;
}

static double mean_up_to(const struct latput_sample *samples, size_t count, enum latput_count which,
                         double typical, double most_excess)
{
    struct sums sums = {0};

    for (size_t i = 0; i < count; i++)
        if (samples[i].is_quiet && excess_of(&samples[i], which, typical) <= most_excess)
            add_sample(&sums, &samples[i], which);
    return sums.cycles / sums.calls;
}

static struct latput_cost cost_of(const struct latput_task *task,
                                  const struct latput_timebase *base,
                                  const struct latput_sample *samples, size_t count, double *work)
{
    struct latput_cost cost = {0};
    double quiet = 0;

    for (enum latput_count which = LATPUT_ELAPSED; which < (base->pmu ? LATPUT_COUNTS : 1);
         which++) {
        struct latput_scatter scatter = latput_scatter_of(samples, count, which, false, base, work);
        cost.typical[which] = scatter.typical;
        cost.variance =
            (task->spike_cycles > 0 ? scatter.whole_variance : scatter.typical_variance) /
            (double)task->samples;
        double most_excess = task->most_excess_cycles > 0
                                 ? fmax(task->most_excess_cycles, scatter.fence_cycles)
                                 : INFINITY;
        cost.whole[which] =
            task->spike_cycles > LATPUT_UNMISTAKABLE_SPIKE * scatter.typical * samples->calls
                ? mean_with_spikes(samples, count, which, scatter.typical, task->spike_cycles,
                                   most_excess)
                : mean_up_to(samples, count, which, scatter.typical,
                             task->spike_cycles > 0 ? INFINITY : most_excess);
    }
    for (size_t i = 0; i < count; i++)
        if (samples[i].is_quiet) {
            cost.calls += samples[i].calls;
            cost.ns_per_cycle += (samples[i].ns_per_cycle - cost.ns_per_cycle) / ++quiet;
        }
    return cost;
}

static bool count_event(struct latput_task *task, struct latput_gate *gate,
                        const struct latput_event *event, float *per_call,
                        struct latput_error *error)
{
    struct latput_tally tally;
    struct latput_run run = {latput_arch_unit_chain};
    double events = 0, calls = 0;

    if (!latput_tally_open(&tally, event, &gate->clock->base.place, error))
        return false;
    for (size_t i = 0; i < task->samples && run.loop; i++) {
        run = task->prepare(task, task->iterations, false, error);
        latput_enter(gate->activity, LATPUT_IN_CALL);
        events += run.loop ? latput_tally_count(&tally, run.loop, run.iterations, run.data) : 0;
        calls += (double)run.calls;
    }
    *per_call = (float)(events / calls);
    return latput_tally_close(&tally, error) && run.loop &&
           (!isnan(events) ||
            latput_fail(error, "the counter for '%s' was lost in mid-run", event->name));
}

bool latput_task_measure(struct latput_task *task, struct latput_gate *gate,
                         const struct latput_events *events, struct latput_round *round, int loop,
                         struct latput_error *error)
{
    size_t capacity = latput_sample_capacity(task, task->samples), count = 0;
    struct latput_sample *samples = malloc(capacity * (sizeof *samples + sizeof(double)));

    if (!samples)
        return latput_fail(error, "out of memory");
    if (latput_task_warm_up(task, task->warm_up_iterations, gate, error))
        count = latput_task_sample(task, gate, samples, task->samples, capacity, error);
    if (count > 0)
        round->costs[loop] =
            cost_of(task, &gate->clock->base, samples, count, (double *)(samples + capacity));
    free(samples);
    for (size_t i = 0; count > 0 && i < events->count; i++)
        if (!count_event(task, gate, &events->list[i], &round->events[loop][i], error))
            return false;
    return count > 0;
}
