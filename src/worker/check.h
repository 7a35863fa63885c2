/* Right before fast: the untimed checks of one function, alone and against its baseline. */
#pragma once

#include "worker/board.h"

struct check {
    const struct latput_job *job, *baseline; /* no baseline: ABI and bounds only */
    struct post *post, *baseline_post;
    size_t most_rows;
    double seconds, tolerance_ulps;
};

/* Findings and errors go to the job's post, which must hold its convention. */
bool latput_check(const struct check *check, struct board *board);
