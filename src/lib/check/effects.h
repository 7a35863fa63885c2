/* What a function does to its buffers, found by watching calls. Sets of buffers have a bit for
 * each. */
#pragma once

#include "lib/check/guarded_call.h"

struct latput_effects {
    uint32_t written;
    uint32_t ends_early;                     /* written, but not to the end */
    uint32_t moves;                          /* written in other places from call to call */
    uint32_t is_read;                        /* of those written */
    uint32_t depends_on[LATPUT_MAX_BUFFERS]; /* whose contents decide what is written there */
    struct {
        size_t first, end;
    } spans[LATPUT_MAX_BUFFERS]; /* of the bytes written */
    bool has_own_result;         /* and does not just hand a written buffer back */
    bool overruns_on_reuse;
};

/* False if the last call wrote to an input. */
bool latput_inputs_are_intact(const struct latput_guarded_call *guarded,
                              struct latput_error *error);

/* Adds what the last call did. */
void latput_note_writes(struct latput_effects *effects, const struct latput_guarded_call *guarded);

/* Adds the buffers that no call has changed, but that the function stores to all the same. */
void latput_note_silent_stores(struct latput_effects *effects, struct latput_guarded_call *guarded);

/* Calls the function again with each buffer changed in turn, and last with none. */
bool latput_note_dependencies(struct latput_effects *effects, struct latput_guarded_call *guarded,
                              struct latput_error *error);
