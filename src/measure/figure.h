/* From rounds of raw loop costs to figures with intervals. */
#pragma once

#include "measure/sampler.h"

enum { LATPUT_MAX_FIGURES = 12, LATPUT_NO_LOOP = -1, LATPUT_SCRATCH_BYTES = 1 << 20 };

enum latput_role {
    LATPUT_THROUGHPUT,
    LATPUT_LATENCY,   /* a path; the longest of these is the result's latency */
    LATPUT_SIDE_PATH, /* a path that is only listed */
    LATPUT_PASS,      /* both latency and throughput: a snippet */
    LATPUT_RANGE_LATENCY,
    LATPUT_RANGE_THROUGHPUT,
    LATPUT_EXTREME, /* one input repeated: gets the least number of rounds, and no more */
};

/* Which of a job's loops make one figure. */
struct latput_recipe {
    enum latput_role role;
    const char *name;
    bool round_trip; /* the link could only be timed together with a way back */
    int loop;
    int link;   /* subtracted */
    int longer; /* LOOP with a longer link: shows whether the chain binds it */
    int longer_link;
    int floor;     /* LOOP around an empty function */
    int unchained; /* LOOP without its link */
    int bare;      /* LOOP without the work: its events are subtracted */
};

/* A job's loops, numbered from 0, and the figures that they make. */
struct latput_schedule {
    struct latput_recipe recipes[LATPUT_MAX_FIGURES];
    size_t figures, loops;
};

/* A recipe with no loop but LOOP. */
struct latput_recipe latput_recipe(enum latput_role role, const char *name, int loop);

/* What one round measured of one job. */
struct latput_round {
    struct latput_conditions conditions;
    struct latput_cost costs[LATPUT_MAX_LOOPS];
};

/* A job's rounds so far. */
struct latput_history {
    size_t loops, count, capacity;
    struct latput_conditions *conditions;
    struct latput_cost *costs; /* `count` rows of `loops` */
    double *work;
};

bool latput_history_add(struct latput_history *history, const struct latput_round *round);
void latput_history_free(struct latput_history *history);

/* What a figure must meet to count as converged. */
struct latput_goal {
    double precision;
    size_t min_rounds;
    const struct latput_timebase *base; /* rounds above its canary limit are dropped */
    const struct latput_events *events;
};

struct latput_figure latput_figure_of(const struct latput_history *history,
                                      const struct latput_recipe *recipe,
                                      const struct latput_goal *goal);

/* Whether the second chain came out a whole number of units, as far as the rounds can tell. */
bool latput_calibration_holds(const struct latput_history *history, const struct latput_goal *goal,
                              struct latput_error *error);

/* One side of a comparison. Both sides have had the same rounds. */
struct latput_side {
    const struct latput_history *history;
    const struct latput_recipe *recipe;
    const struct latput_figure *figure;
};

struct latput_ratio {
    double ratio, low, high; /* at 99% confidence */
    bool converged;
    const char *verdict;
};

struct latput_ratio latput_ratio_of(struct latput_side other, struct latput_side baseline,
                                    const struct latput_goal *goal);
