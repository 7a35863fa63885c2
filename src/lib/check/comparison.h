/* A rival against its baseline: on the timed inputs, on their edges, on the workload's contract,
 * and beyond all those. */
#pragma once

#include "lib/check/search.h"

struct latput_check_options {
    struct latput_tolerance tolerance;
    bool is_skipped, is_exhaustive;
    bool looks_outside; /* the stated range: one point of a sweep is enough for that */
};

struct latput_comparison {
    const struct latput_check_options *options;
    const void *functions[LATPUT_SIDES];
    /* Of each side, the timed inputs and then the contract's. They differ only in their lanes. */
    const struct latput_domain *domains[LATPUT_SIDES];
    size_t domain_count;
    bool keeps_vectors[LATPUT_SIDES];
    const char *baseline_name;
    struct latput_activity *activity;
    uint64_t seed;
    struct latput_findings *findings;
    struct latput_error *error;
};

/* If a side crashes, so does the process, on the smallest input that it could find. */
enum latput_verdict latput_compare(const struct latput_comparison *comparison);

/* By how much the number of inputs is divided, if each takes SECONDS. */
size_t latput_input_divisor(double seconds);
