/* Right before fast: the untimed checks of one function on its own. */
#pragma once

#include "lib/check/findings.h"

struct latput_check {
    const void *function;
    bool varies_manner; /* to see that it relies on nothing undefined */
    bool is_compared;   /* so that doing so is a failure, and no mere warning */
    bool may_leak;
    double seconds; /* if not 0, it goes on with timed inputs for that long */
};

/* Finds breaches of the ABI and of bounds, and the effects that the timing has to know. */
enum latput_verdict latput_check(const struct latput_check *check,
                                 struct latput_guarded_call *guarded,
                                 struct latput_findings *findings, struct latput_error *error);
