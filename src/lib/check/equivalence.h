/* How far a function's outputs are from its baseline's. */
#pragma once

#include "lib/check/outputs.h"

struct latput_tolerance {
    double ulps;
    double absolute; /* negative if none was given */
};

/* What is known of pointers to memory outside the call's buffers. */
struct latput_addresses {
    enum { LATPUT_UNTRIED, LATPUT_LASTING, LATPUT_FRESH } kind;
    intptr_t distance; /* between the two sides' own tables, once it is known */
};

struct latput_difference {
    double ulps;     /* the most, where the absolute tolerance does not cover it */
    double absolute; /* the most, where the tolerance in ULP does not */
    /* The place of the first: an element of a buffer, or the result. */
    const struct latput_type *type;
    const void *wanted, *got;
    int buffer; /* or -1 */
    bool is_pointee;
    uint64_t address_sum; /* of the baseline's pointers that differ, and would not count if fresh */
};

/* Adds the difference between two values of TYPE, and says whether it is now the largest. */
bool latput_compare_values(const struct latput_type *type, const void *wanted, const void *got,
                           const struct latput_tolerance *tolerance,
                           struct latput_difference *difference);

/* Compares the last call's outputs with those that its baseline gave. GOT receives what the
 * difference may point into. */
struct latput_difference latput_compare_outputs(const struct latput_guarded_call *guarded,
                                                const struct latput_outputs *wanted,
                                                struct latput_pointee *got,
                                                const struct latput_tolerance *tolerance,
                                                struct latput_addresses *addresses);
