/* From the costs of a job's loops to a metric in cycles. */
#pragma once

#include "lib/result/history.h"
#include "lib/result/result.h"
#include "lib/sample/pilot.h"

enum { LATPUT_NO_LOOP = -1 };

/* Which of a job's loops make one metric. */
struct latput_recipe {
    int loop;
    int link;   /* subtracted */
    int longer; /* LOOP with a longer link: shows whether the chain binds it */
    int longer_link;
    int floor;     /* LOOP around an empty function */
    int unchained; /* LOOP without its link */
    int bare;      /* LOOP without the work: its events are subtracted, or else the link's */
    const struct latput_profile *profile; /* NULL for constant work */
    double link_surplus; /* what LINK has and LOOP lacks, in units of LONGER_LINK less LINK */
    bool is_round_trip;  /* LINK has a way back, of which LOOP has no part */
    bool is_through_memory;
    bool starts_with_load; /* the work in LOOP does, at an address that the link makes late */
};

/* A recipe with no loop but LOOP. */
struct latput_recipe latput_recipe(int loop, const struct latput_profile *profile);

/* Adds a metric to RESULT, and returns it. It can do so before the first round. */
struct latput_metric *latput_add_metric(struct latput_job_result *result, enum latput_role role,
                                        const struct latput_recipe *recipe,
                                        const struct latput_history *history,
                                        const struct latput_goal *goal);
