/* What the user is told of a rival's failure. */
#pragma once

#include "lib/check/findings.h"
#include "lib/check/pair.h"

enum latput_reason {
    LATPUT_BY_VALUES,
    LATPUT_BY_JUNK,
    LATPUT_BY_NOISE,
    LATPUT_BY_ALIGNMENT,
    LATPUT_BY_CHANCE, /* the baseline differs from itself */
};

/* Why the rival fails on the loaded input. Runs it many more times. */
enum latput_reason latput_find_reason(struct latput_pair *pair);

/* The pair's last run, which had `details`, as one sentence that names the input. */
void latput_failure_describe(const struct latput_pair *pair, struct latput_error *error);

/* Sets the advice. IS_NARROWABLE: a range that leaves the input out has yet to be stated. */
void latput_failure_advise(struct latput_failure *failure, const struct latput_pair *pair,
                           enum latput_reason reason, bool is_narrowable);

/* Sets the arguments, from the loaded input. */
void latput_failure_pin(struct latput_failure *failure, const struct latput_guarded_call *guarded,
                        uint64_t unpinned);
