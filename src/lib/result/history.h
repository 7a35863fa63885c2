/* A job's rounds so far. */
#pragma once

#include "lib/result/role.h"
#include "lib/sample/cost.h"

struct latput_history {
    struct latput_round **rounds; /* without `events`, unless some are counted */
    size_t count, capacity;
    double *values; /* a row of `capacity` for each metric, and LATPUT_WORK_ROWS more */
    const struct latput_timebase *base;
    const struct latput_events *events;
};

enum { LATPUT_WORK_ROWS = 3 };

bool latput_history_add(struct latput_history *history, const struct latput_round *round,
                        struct latput_error *error);
void latput_history_free(struct latput_history *history);

static inline double *latput_history_row(const struct latput_history *history, size_t metric)
{
    return history->values ? history->values + metric * history->capacity : NULL;
}

static inline double *latput_history_work(const struct latput_history *history)
{
    return latput_history_row(history, LATPUT_MAX_METRICS);
}

/* By what share the multiplications' chain misses a whole number of additions, at most. Ticks are
 * turned into cycles no better than that. False if it is too far off for them to be cycles at all.
 */
bool latput_calibration_error(const struct latput_history *history, double *share,
                              struct latput_error *error);
