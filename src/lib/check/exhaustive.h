/* Every input of a function whose arguments have at most 32 bits, on all allowed CPUs. */
#pragma once

#include "lib/check/pair.h"

/* Each pair of members is for the inputs inside the stated range, and outside. */
struct latput_exhaustion {
    double left_out; /* since the baseline did not return */
    double count;
    double ulps[2]; /* infinite for a crash; outside, only if beyond the tolerance */
    uint32_t inputs[2];
};

bool latput_can_exhaust(const struct latput_guarded_call *guarded, struct latput_error *error);

/* The pair has been loaded. The stated range is that of all DOMAINS that are not advisory. */
bool latput_exhaust(const struct latput_pair *pair, const struct latput_domain *domains,
                    size_t domain_count, struct latput_exhaustion *found,
                    struct latput_error *error);

/* Gives the row the values of INPUT; with lanes, those of the call that had it. */
void latput_exhaustion_row(const struct latput_guarded_call *guarded, uint32_t input);
