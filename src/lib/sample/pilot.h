/* A first run of a loop, in a fresh process, to learn what its rounds must look like: how long its
 * cost takes to settle, and how many calls it takes to meet all that it costs. */
#pragma once

#include "lib/sample/cost.h"

struct latput_profile {
    double cycles;           /* of an iteration, on average */
    double pilot_iterations; /* that it made; 0 for calls too long for one */
    double warm_up_iterations;
    double recovery_cycles;              /* after a change of CPU; infinite if it cannot bear one */
    double round_iterations;             /* that the scatter of the cost asks for */
    double spike_cycles, spike_distance; /* of outliers that are the function's own; else 0 */
    double most_excess_cycles;           /* as a task's */
    bool varies;                         /* from sample to sample */
    bool is_pure;                        /* it changes no memory of its own, and so has no period */
    bool is_drifting;                    /* still, when the time was up */
};

struct latput_pilot_limits {
    double iterations, seconds; /* it makes that many, if that takes no longer */
    double most_seconds;        /* for a cost that has not settled */
    double precision;
    size_t resident_bytes; /* of the process, without what the loop may use */
};

/* For a loop that may have a state, under a time limit of MAX_SECONDS for its rounds. */
struct latput_pilot_limits latput_pilot_limits(double precision, double max_seconds,
                                               size_t resident_bytes);

/* PROFILE comes with its `cycles` from a glimpse, and FIRST_CYCLES is that of the first iteration.
 */
bool latput_pilot(struct latput_task *task, struct latput_gate *gate,
                  const struct latput_pilot_limits *limits, double first_cycles,
                  struct latput_profile *profile, struct latput_error *error);

/* Sizes TASK for a round of EFFORT times the usual length, within a time limit of MAX_SECONDS, with
 * iterations of that many CYCLES and otherwise as in PROFILE. The profile's own warm-up is needed
 * only once in a process, and is left to the caller. */
void latput_task_plan(struct latput_task *task, const struct latput_profile *profile, double cycles,
                      unsigned effort, double max_seconds, const struct latput_timebase *base,
                      uint64_t *random);
