/* The work of one fresh process: all that runs the code under test. */
#pragma once

#include "worker/board.h"

/* A baseline and its rivals, or one job alone. */
struct group {
    const struct latput_suite *suite;
    const struct latput_job *jobs;
    struct post *posts;
    size_t count;
    struct board *board;
    struct latput_clock *clock;
};

/* Does the board's errand for every job that is due. */
void latput_errand_run(struct board *board);

/* Checks function number MEMBER of GROUP, and plans its loops. */
void latput_prepare_function(const struct group *group, size_t member);

/* Calls it on the board's seed's inputs one by one, so that a fault shows its input. */
void latput_search_function(const struct group *group, size_t member);

/* The loops of an instruction or a snippet: two for each figure, of which some are unused. */
struct latput_schedule latput_assembly_schedule(const struct latput_job *job, bool with_events);
