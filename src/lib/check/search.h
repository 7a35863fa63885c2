/* Looks for an input on which a rival fails, among some of one kind. */
#pragma once

#include "lib/check/findings.h"
#include "lib/check/pair.h"

enum latput_scope {
    LATPUT_STATED, /* by the user, or by a contract */
    LATPUT_UNSTATED_SIZES,
    LATPUT_UNSTATED, /* all that the types allow, where the baseline returns */
    LATPUT_OUTSIDE,  /* a failure there is a warning */
};

struct latput_search {
    struct latput_pair *pair;
    struct latput_findings *findings;
    struct latput_error *error;
    enum latput_scope scope;
    enum latput_variation variation;
    size_t count, tries;  /* inputs; and calls for shrinking */
    double input_seconds; /* as usual */
    size_t first;         /* of the inputs that have yet to be tried */
    bool is_contract;
    uint64_t unpinned; /* members whose values here would not do for the timed inputs */

    enum latput_verdict verdict;
    bool has_crashed; /* or touched a guard page: the side that failed, on the loaded input */
    bool is_over;
    bool spoils_states; /* so that no other search can follow */
    size_t tried, slow_inputs;
    double start_seconds;
    /* The worst failure: */
    double ulps, absolute;
    struct latput_outcome outcome;
    struct latput_error first_error;
    char details[LATPUT_DETAILS_BYTES];
    size_t number, listed_row;
    _Alignas(64) unsigned char row[LATPUT_MAX_ROW_BYTES];
};

/* The caller sets the first group of members, and calls the first and the last of these. */
void latput_search_begin(struct latput_search *search);

/* Loads and compares the input whose values have been drawn. Returns whether both sides agree. */
bool latput_search_try(struct latput_search *search);

/* Tries its `count` inputs. */
void latput_search_all(struct latput_search *search);

/* Shrinks the worst failure, and reports it. */
void latput_search_end(struct latput_search *search);
