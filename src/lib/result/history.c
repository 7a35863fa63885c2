#include "lib/result/history.h"

#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdlib.h>

static bool grow(void *array, size_t bytes)
{
    void *grown = realloc(*(void **)array, bytes);
    if (grown)
        *(void **)array = grown;
    return grown != NULL;
}

bool latput_history_add(struct latput_history *history, const struct latput_round *round,
                        struct latput_error *error)
{
    size_t bytes = history->events->count ? sizeof *round : offsetof(struct latput_round, events);

    if (history->count == history->capacity) {
        size_t capacity = 2 * history->capacity + LATPUT_MIN_ROUNDS;
        if (!grow(&history->rounds, capacity * sizeof *history->rounds) ||
            !grow(&history->values,
                  capacity * sizeof(double[LATPUT_MAX_METRICS + LATPUT_WORK_ROWS])))
            return latput_fail(error, "out of memory");
        history->capacity = capacity;
    }
    void *copy = malloc(bytes);
    if (!copy)
        return latput_fail(error, "out of memory");
    history->rounds[history->count++] = memcpy(copy, round, bytes);
    return true;
}

void latput_history_free(struct latput_history *history)
{
    for (size_t i = 0; i < history->count; i++)
        free(history->rounds[i]);
    free(history->rounds);
    free(history->values);
    *history = (struct latput_history){0};
}

bool latput_calibration_error(const struct latput_history *history, double *share,
                              struct latput_error *error)
{
    double *work = latput_history_work(history);
    size_t count = 0;

    *share = 0;
    for (size_t i = 0; i < history->count; i++)
        if (latput_was_quiet(&history->rounds[i]->conditions, history->base))
            work[count++] = history->rounds[i]->conditions.second_chain;
    if (history->base->pmu || count < LATPUT_MIN_LONG_ROUNDS)
        return true;
    struct latput_estimate units = latput_estimate(work, count, LATPUT_TRIM, LATPUT_95_PERCENT);
    double whole = fmax(round(units.value), 1);
    *share = fabs(units.value / whole - 1);
    return *share <= LATPUT_CALIBRATION_TOLERANCE + 2 * units.half_width / whole ||
           latput_fail(error,
                       "calibration refused: a multiplication takes %.2f additions, not a whole "
                       "number, so an addition may not be one cycle on this core",
                       units.value);
}
