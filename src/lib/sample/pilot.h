/* A first run of a loop, in a fresh process, to learn what its rounds must look like: how long its
 * cost takes to settle, and how many calls it takes to meet all that it costs. */
#pragma once

#include "lib/sample/cost.h"
#include "lib/sample/profile.h"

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
