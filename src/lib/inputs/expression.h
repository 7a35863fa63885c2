/* Works out the members of rows that depend on other members, or on the user's code. */
#pragma once

#include "lib/inputs/activity.h"
#include "lib/inputs/inputs.h"

struct latput_evaluator {
    const struct latput_inputs *inputs;
    struct latput_activity *activity; /* needed if there is code to run */
    unsigned char *once;              /* a row that holds the values of once() */
    uint64_t known;                   /* the expressions that it has, a bit for each */
    uint64_t random;
    bool prefers_edges;                /* of ranges */
    const struct latput_inputs *other; /* whose code runs in place of that of `inputs`; or NULL */
};

/* The expressions of one STAGE, for COUNT rows. */
void latput_evaluate(struct latput_evaluator *evaluator, unsigned stage, size_t count,
                     unsigned char *first, size_t stride);

/* Those of the stages up to LAST, for another call on the same ROW. Pointers are new, since the
 * call before may have used them up; numbers stay, so that the two calls can be compared. */
void latput_evaluate_again(struct latput_evaluator *evaluator, unsigned last, unsigned char *row);

/* Whether each call needs a row of its own. */
bool latput_rows_are_used_up(const struct latput_inputs *inputs);
