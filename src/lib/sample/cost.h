/* From the samples of one loop to what a round found of it. */
#pragma once

#include "lib/counter/events.h"
#include "lib/sample/task.h"

enum { LATPUT_MAX_LOOPS = 48 };

/* Per call. */
struct latput_cost {
    double calls;                  /* that were timed; 0 if the loop sat the round out */
    double typical[LATPUT_COUNTS]; /* without samples that are far slower than the rest */
    double whole[LATPUT_COUNTS];   /* the mean over all calls */
    double ns_per_cycle;
    double variance; /* of the mean, as a share of it, by the samples' scatter alone */
};

struct latput_round {
    struct latput_conditions conditions;
    struct latput_cost costs[LATPUT_MAX_LOOPS];
    float events[LATPUT_MAX_LOOPS][LATPUT_MAX_EVENTS]; /* last, since most rounds have none */
};

/* How quiet samples differ from each other. */
struct latput_scatter {
    double typical, whole;   /* cycles per call */
    double typical_variance; /* of a sample, as a share of its mean, without outliers */
    double whole_variance;
    double spike_cycles; /* half of the outliers' excess is in those of this size or more */
    size_t spikes;       /* of about that size */
    double fence_cycles; /* the excess from which a sample is an outlier */
};

/* WORK has room for COUNT values. WITH_UNQUIET adds the other samples that no sibling could have
 * slowed so much. */
struct latput_scatter latput_scatter_of(const struct latput_sample *samples, size_t count,
                                        enum latput_count which, bool with_unquiet,
                                        const struct latput_timebase *base, double *work);

/* Whether spikes of that size come at even distances; FIRST and LAST are the outermost. */
bool latput_spikes_are_periodic(const struct latput_sample *samples, size_t count,
                                enum latput_count which, double typical, double spike_cycles,
                                size_t *first, size_t *last);

/* Warms TASK up and samples it, as loop number LOOP of ROUND. */
bool latput_task_measure(struct latput_task *task, struct latput_gate *gate,
                         const struct latput_events *events, struct latput_round *round, int loop,
                         struct latput_error *error);
