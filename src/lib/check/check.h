/* Right before fast: the untimed checks of one function, alone and against its baseline. */
#pragma once

#include "lib/check/effects.h"
#include "lib/check/equivalence.h"

struct latput_check {
    const void *function,
        *baseline; /* without a baseline, bounds and effects are explored further */
    const char *baseline_name;
    size_t most_rows;
    double seconds, tolerance_ulps;
};

struct latput_findings {
    struct latput_effects effects;
    size_t compared_rows;
    struct latput_difference worst;
    char warning[LATPUT_MAX_TEXT];
};

enum latput_verdict {
    LATPUT_PASSED,
    LATPUT_FUNCTION_FAILED,
    LATPUT_BASELINE_FAILED,
    LATPUT_INPUT_FAILED
};

enum latput_verdict latput_check(const struct latput_check *check,
                                 struct latput_guarded_call *guarded,
                                 struct latput_findings *findings, struct latput_error *error);
