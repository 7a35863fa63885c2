/* What a pilot found of a loop, and the rounds that follow from it. */
#pragma once

#include "lib/sample/task.h"

enum { LATPUT_MOST_SAMPLES = 1 << 17 }; /* of one loop in one process */

struct latput_profile {
    double cycles;           /* of an iteration, on average */
    double pilot_iterations; /* that it made; 0 for calls too long for one */
    double warm_up_iterations;
    double recovery_cycles;              /* after a change of CPU; infinite if it cannot bear one */
    double round_iterations;             /* that the scatter of the cost asks for */
    double spike_cycles, spike_distance; /* of outliers that are the function's own; else 0 */
    double most_excess_cycles;           /* as a task's */
    double interrupted_share;            /* of its cycles, where outliers cannot be told apart */
    bool varies;                         /* from sample to sample */
    bool is_pure;                        /* it changes no memory of its own, and so has no period */
    bool is_drifting;                    /* still, when the time was up */
};

/* Sizes TASK for a round of EFFORT times the usual length, within a time limit of MAX_SECONDS, with
 * iterations of that many CYCLES and otherwise as in PROFILE. The profile's own warm-up is needed
 * only once in a process, and is left to the caller. */
void latput_task_plan(struct latput_task *task, const struct latput_profile *profile, double cycles,
                      unsigned effort, double max_seconds, const struct latput_timebase *base,
                      uint64_t *random);
