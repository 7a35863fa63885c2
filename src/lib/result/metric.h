/* A measured quantity: its value in each round, and from those an estimate with an interval. */
#pragma once

#include "lib/base/base.h"
#include "lib/result/role.h"
#include "lib/stats/estimate.h"

enum latput_estimator {
    LATPUT_TRIMMED, /* the work is constant, so rounds differ only by disturbances */
    LATPUT_FENCED,  /* it varies: only rounds that lie far out are dropped */
    LATPUT_PLAIN,   /* some of it comes seldom, and every round counts */
};

enum latput_chain { LATPUT_NO_CHAIN, LATPUT_REAL_CHAIN, LATPUT_LINKED_CHAIN };

struct latput_metric {
    enum latput_role role;
    char name[160];
    const char *unit; /* NULL for cycles, as all but LATPUT_OTHER_METRIC are */
    enum latput_chain chain;
    bool round_trip;

    double *rounds; /* NAN where a round does not count */
    size_t round_count;
    enum latput_estimator estimator;
    struct latput_figure figure;
    double interrupted_share; /* of the figure, which a rival's may be free of */
    double shared_systematic; /* the part that any function of the same signature has too */

    /* What further rounds must time for it, and what else the first few must: a bit for each loop.
     */
    uint64_t loops, judging_loops;
    bool needs_precision;
    bool gains_from_effort; /* longer rounds would agree better */
};

/* What a metric must meet to count as converged. */
struct latput_goal {
    double precision;
    size_t min_rounds;
};

/* Fills in the figure's estimate, interval, rounds, modes and convergence. KNOWN_SHARE is an error
 * that no scatter between rounds shows. WORK has room for twice the rounds. */
void latput_metric_estimate(struct latput_metric *metric, const struct latput_goal *goal,
                            double known_share, double *work);

/* The same estimate of other VALUES, of which NAN ones are left out; NAN if all are. */
struct latput_estimate latput_estimate_rounds(const double *values, size_t count,
                                              enum latput_estimator estimator,
                                              enum latput_confidence confidence, double *work);

struct latput_ratio {
    double ratio, low, high; /* at 99% confidence */
    bool converged;
    const char *verdict; /* NULL if there is no ratio */
};

/* Both have had the same rounds. WORK has room for three times as many values. */
struct latput_ratio latput_ratio_of(const struct latput_metric *other,
                                    const struct latput_metric *baseline, double scale,
                                    const struct latput_goal *goal, double *work);
