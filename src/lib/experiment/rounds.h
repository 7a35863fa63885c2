/* The one loop over rounds: from the first check of some jobs to their results. */
#pragma once

#include "lib/experiment/experiment.h"

struct latput_measurement {
    const char *name;
    const struct latput_experiment *experiment;
    const void *parameters;
    struct latput_measurement *baseline; /* of a rival */
    struct latput_job_slot *slot;        /* zeroed, but for `is_stateless` and any of the plan */

    struct latput_job_result result;
    struct latput_history history;
    size_t dropped_rounds; /* for their short warm-ups */
    size_t next_review;    /* the number of rounds at which the result is due again */
    double sampling_seconds, round_seconds; /* without and with waits and set-up */
    bool first_round_settled, is_slow_to_settle, is_finished;
};

/* Either a baseline and its rivals, which have the same rounds, or jobs that go their own ways. */
struct latput_measurement_set {
    struct latput_measurement *members;
    size_t count;
    struct latput_shared *shared;
    uint64_t seed;
    double max_seconds_with_waits;
    /* Has latput_serve answer every request that is due, starting with member FIRST. False if it
     * was interrupted. */
    bool (*execute)(struct latput_measurement_set *set, size_t first);
    double done; /* the share of the work, as far as can be told */
};

static inline bool latput_is_comparison(const struct latput_measurement_set *set)
{
    return set->count > 1 && set->members[1].baseline;
}

/* False if interrupted; the members that had finished by then are whole. */
bool latput_measure(struct latput_measurement_set *set);

/* Answers one member's request, in the calling process. Leaves the thread pinned. */
void latput_serve(const struct latput_measurement *member, struct latput_shared *shared);
