/* What the checks of one function have found. Plain data. */
#pragma once

#include "lib/check/difference_text.h"
#include "lib/check/effects.h"

enum latput_warning {
    LATPUT_ABI_WARNING,
    LATPUT_UNDEFINED_WARNING,
    LATPUT_LEAK_WARNING,
    LATPUT_ERRNO_WARNING,
    LATPUT_ALIGNMENT_WARNING,
    LATPUT_BOTH_FAIL_WARNING,
    LATPUT_INCOMPLETE_WARNING,
    LATPUT_UNSEEN_WARNING,
    LATPUT_OUTSIDE_WARNING,
    LATPUT_WARNINGS
};

struct latput_failure {
    double ulps, absolute;
    char advice[LATPUT_MAX_TEXT];    /* names the option that would allow it */
    char arguments[LATPUT_MAX_TEXT]; /* lines of NAME=VALUE that lead to it again */
    char details[LATPUT_DETAILS_BYTES];
};

struct latput_findings {
    struct latput_effects effects;
    double compared_inputs, worst_ulps;
    char worst_input[LATPUT_MAX_TEXT];
    char warnings[LATPUT_WARNINGS][LATPUT_MAX_TEXT];
    struct latput_failure failure;
    bool is_exhaustive;
};

enum latput_verdict {
    LATPUT_PASSED,
    LATPUT_FUNCTION_FAILED,
    LATPUT_BASELINE_FAILED,
    LATPUT_INPUT_FAILED
};
