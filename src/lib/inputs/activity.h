/* What a process is doing, kept where a supervisor can read it if the process hangs or dies. */
#pragma once

#include "lib/inputs/crash.h"
#include "lib/inputs/inputs.h"
#include "lib/stats/thresholds.h"
#include "lib/type/signature.h"

enum latput_phase {
    LATPUT_LOADING,
    LATPUT_OWN_WORK, /* latput's, for which the code under test is not to blame */
    LATPUT_IN_INIT,
    LATPUT_IN_RESET,
    LATPUT_IN_EXPRESSION,
    LATPUT_IN_AFTER,
    LATPUT_IN_CALL,
    LATPUT_IN_BASELINE,
};

/* Of a buffer, so that a crash can name the nearest. */
struct latput_whereabouts {
    uintptr_t start, pointer;
    size_t bytes;
    char name[32];
};

struct latput_activity {
    volatile uint64_t progress;
    volatile enum latput_phase phase;
    /* A bit while the function meets its own outputs, on which it has every right to fail. */
    volatile uint32_t trial;
    volatile double trial_seconds; /* the longest that a run may take then */
    volatile bool row_is_known;
    size_t domain, listed_row; /* that the row is from */
    struct latput_whereabouts buffers[LATPUT_MAX_BUFFERS];
    size_t buffer_count;
    volatile double share_done; /* of a check that takes long */
    struct latput_crash crash;
    _Alignas(64) unsigned char row[LATPUT_MAX_ROW_BYTES];
};

/* Real chains are tried under the numbers from 0. */
enum { LATPUT_SECOND_CALL_TRIAL = 30, LATPUT_REUSE_TRIAL };

/* The function meets its own outputs between these two, in runs of about that many SECONDS. If it
 * dies there, the step is run again with TRIAL among the FAILED; then the first returns false. */
static inline bool latput_trial_begin(struct latput_activity *activity, uint32_t failed,
                                      unsigned trial, double seconds)
{
    activity->trial_seconds = LATPUT_TRIAL_TIMEOUT_SECONDS + 100 * seconds;
    activity->trial = ~failed & 1U << trial;
    return activity->trial != 0;
}

static inline void latput_trial_end(struct latput_activity *activity)
{
    activity->trial = 0;
}

static inline void latput_enter(struct latput_activity *activity, enum latput_phase phase)
{
    activity->phase = phase;
    activity->progress++;
}
