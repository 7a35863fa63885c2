/* Timing loops around a function, written as machine code at run time. That makes every call
 * direct, wherever the function lives, keeps the link in registers under any compiler, and lets
 * each pass run from a new address, where the branch predictor has learnt nothing. */
#pragma once

#include "calls.h"

/* How each call waits for the one before. */
struct latput_link {
    struct latput_origin origin;
    enum latput_file to;
    uint32_t arguments; /* the slots in TO that carry one of these wait; none for throughput */
    unsigned delays;
};

enum latput_callee { LATPUT_THE_FUNCTION, LATPUT_EMPTY_FUNCTION, LATPUT_NO_CALL };

struct latput_design {
    enum latput_callee callee;
    struct latput_link link;
    unsigned frame_bytes; /* from one call's frame to the next; 0 to reuse one */
};

/* Executable memory within direct reach of a function. */
struct latput_workshop {
    unsigned char *start;
    const void *function;
    const struct latput_convention *convention;
};

bool latput_workshop_open(struct latput_workshop *workshop, uint64_t *random,
                          struct latput_error *error);
void latput_workshop_close(struct latput_workshop *workshop);

/* Writes a loop that makes one call for each of `iterations` frames at `data`. It replaces the
 * loop before. */
latput_loop *latput_workshop_build(struct latput_workshop *workshop,
                                   const struct latput_design *design, uint64_t *random);

/* The first slot that LINK makes wait, or NULL. */
const struct latput_slot *latput_link_slot(const struct latput_link *link,
                                           const struct latput_convention *convention);

/* Whether timing LINK alone needs a way back that the real loop lacks. */
bool latput_link_is_round_trip(const struct latput_link *link);
