/* One input through a baseline and its rival. */
#pragma once

#include "lib/check/difference_text.h"

enum latput_side { LATPUT_BASELINE, LATPUT_RIVAL, LATPUT_SIDES };

struct latput_outcome {
    enum latput_ending ending;
    enum latput_side side; /* that did not return */
    bool has_faulted;
    bool differs; /* by more than the tolerance */
    double ulps, absolute;
    int buffer;         /* that differs, or -1 */
    bool has_same_sign; /* an integer result that differs */
    int error_numbers[LATPUT_SIDES];
};

struct latput_pair {
    struct latput_guarded_call *guarded; /* has the input */
    /* Where one side takes fewer lanes, it gets a call for each part of the input. */
    struct latput_guarded_call *narrow;
    enum latput_side narrow_side;
    const void *functions[LATPUT_SIDES];
    const char *baseline_name;
    struct latput_tolerance tolerance;
    struct latput_manner manner; /* the baseline gets no junk or noise */
    const void *baseline;        /* the function that is one, whichever side it is tried on */
    bool waits_for_rival;        /* however long it takes */
    char *details;               /* if not NULL, receives those of a failure */

    struct latput_outcome outcome;
    struct latput_error cause; /* of a failure */

    struct latput_outputs wanted, states[LATPUT_SIDES];
    struct latput_pointee pointee;
    struct latput_addresses addresses;
    bool has_run;
    bool are_apart; /* the two sides' states own memory, so neither can be a copy of the other */
    bool changes_state; /* or may */
};

/* Runs both sides on the loaded input, and returns whether they agree. */
bool latput_pair_run(struct latput_pair *pair);
void latput_pair_free(struct latput_pair *pair);

/* The rival alone, after its baseline has failed. */
bool latput_rival_returns(struct latput_pair *pair);

static inline bool latput_rival_failed(const struct latput_outcome *outcome)
{
    return outcome->differs ||
           (outcome->side == LATPUT_RIVAL &&
            (outcome->ending == LATPUT_BREACHED || outcome->ending == LATPUT_CRASHED));
}

/* Whether the rival fails with SETTING, a member of the pair's manner, and only with it. */
bool latput_pair_fails_by(struct latput_pair *pair, bool *setting);
