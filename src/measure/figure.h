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
    int floor; /* LOOP around an empty function */
    int bare;  /* LOOP without the work: its events are subtracted */
};

/* What one round measured of one job. */
struct latput_round {
    struct latput_conditions conditions;
    struct latput_cost costs[LATPUT_MAX_LOOPS]; /* calls is 0 where a loop sat the round out */
};

/* A job's rounds so far, as one column of numbers for each loop. */
struct latput_history {
    size_t loops, events, count, capacity;
    struct latput_conditions *conditions;
    struct latput_cost *costs; /* count rows of `loops` */
    double *scratch;
};

struct latput_ratio {
    double ratio, low, high;
    bool converged;
};

bool latput_history_add(struct latput_history *history, const struct latput_round *round);
void latput_history_free(struct latput_history *history);

/* Uses the rounds whose canary is within CANARY_LIMIT, or all if too few are. */
struct latput_figure latput_figure_of(const struct latput_history *history,
                                      const struct latput_recipe *recipe, double canary_limit,
                                      double precision);

/* The figure of OTHER over that of BASE, paired by round, at 99% confidence. */
struct latput_ratio latput_ratio_of(const struct latput_history *other,
                                    const struct latput_recipe *other_recipe,
                                    const struct latput_history *base,
                                    const struct latput_recipe *base_recipe, double canary_limit,
                                    double precision);
