#include "lib/sample/profile.h"

#include "lib/stats/thresholds.h"

#include <math.h>

void latput_task_plan(struct latput_task *task, const struct latput_profile *profile, double cycles,
                      unsigned effort, double max_seconds, const struct latput_timebase *base,
                      uint64_t *random)
{
    latput_task_size(task, cycles, base);
    const double each = (double)(task->iterations * task->runs),
                 least = each * (double)task->samples;
    double most = LATPUT_LONG_ROUND_SHARE * max_seconds * latput_cycles_per_second(base) /
                  (cycles + task->staging_cycles);
    double iterations = fmax(least, profile->round_iterations) * (task->samples > 1 ? effort : 1);

    iterations = fmin(fmax(iterations, LATPUT_SPIKES_PER_ROUND * profile->spike_distance), most);
    iterations = fmax(fmax(iterations, least), profile->spike_distance);
    task->samples = (size_t)fmin(ceil(iterations / each), LATPUT_MOST_SAMPLES);
    task->spike_cycles = profile->spike_cycles;
    task->most_excess_cycles = profile->most_excess_cycles;
    task->stays_put = isinf(profile->recovery_cycles);
    task->recovery_samples =
        (size_t)ceil(task->stays_put ? 0 : profile->recovery_cycles / cycles / each) +
        (task->samples > 1);
    if (profile->varies)
        task->warm_up_iterations +=
            (size_t)fmin(LATPUT_TRAINING_CALLS, LATPUT_TRAINING_CYCLES / cycles);
    if (profile->is_pure)
        return;
    /* Every process starts at the same point of a period, but the samples must not. */
    double phase = profile->varies
                       ? (profile->spike_distance > 0 ? profile->spike_distance : iterations)
                       : (double)task->warm_up_iterations / 2;
    task->warm_up_iterations += latput_scale(latput_random(random), (uint64_t)phase + 1);
}
