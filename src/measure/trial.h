/* The stopping rule: a job's rounds accumulate until each of its figures is precise enough. */
#pragma once

#include "measure/figure.h"

#define LATPUT_DEFAULT_PRECISION 0.01
#define LATPUT_DEFAULT_MAX_SECONDS 2.0

enum { LATPUT_MIN_ROUNDS = 10 };

struct latput_trial {
    struct latput_schedule schedule;
    struct latput_history history;
    struct latput_figure figures[LATPUT_MAX_FIGURES];
    size_t next_review; /* the number of rounds at which the figures are due again */
};

/* Adds a round, and lowers BASE's canary limit if the core was quieter than ever before. */
bool latput_trial_add(struct latput_trial *trial, const struct latput_round *round,
                      struct latput_timebase *base, struct latput_error *error);

/* Brings the figures up to date, and returns whether it did: without FORCE, only when due. */
bool latput_trial_review(struct latput_trial *trial, const struct latput_goal *goal, bool force);

/* The loops that the next round must time, a bit for each; none once the goal is met. With ALL,
 * figures that have met it go on too. */
uint64_t latput_trial_wanted(const struct latput_trial *trial, bool all);

/* The index of the result's latency, or of its throughput; -1 if it has none. */
int latput_trial_latency(const struct latput_trial *trial);
int latput_trial_throughput(const struct latput_trial *trial);

/* How many times the usual number of samples the next round should take. A process costs more than
 * its samples do, so a figure that needs many gets them in fewer, longer rounds. */
unsigned latput_trial_effort(const struct latput_trial *trial, double precision);

/* Whether time is up. Very slow calls still get three. */
bool latput_trial_expired(const struct latput_trial *trial, double seconds_left);
