/* Timing loops around a function, written as machine code at run time. That makes every call
 * direct, wherever the function lives, keeps the link in registers under any compiler, and lets
 * each round run from a new address, where the branch predictor has learnt nothing. */
#pragma once

#include "lib/call/code_buffer.h"
#include "lib/call/convention.h"
#include "lib/inputs/inputs.h"

/* Makes arguments wait for an output of the call before, and leaves their values as they are. */
struct latput_link {
    struct latput_operand from; /* a register of the result, or the frame's word in LATPUT_MEMORY */
    unsigned word_bytes;        /* of that word's element, up to 8 */
    uint64_t slots;             /* that wait, all in one file; none if there is no link */
    unsigned multiplications;   /* that lengthen it */
};

enum latput_callee {
    LATPUT_FUNCTION_ITSELF,
    LATPUT_EMPTY_FUNCTION,
    LATPUT_NO_CALL,    /* all the instructions around the call */
    LATPUT_LINK_ALONE, /* one chain, through the link's first slot */
};

struct latput_design {
    enum latput_callee callee;
    const struct latput_body *body; /* stands for each call; an empty function's is nothing */
    struct latput_link link;
    /* Outputs that become values of the next call. From one run to the next, and where they have
     * no register, they pass through the memory that the frame gives for them. */
    struct latput_feed feeds[LATPUT_MAX_FEEDS];
    size_t feed_count;
    /* Vector arguments are loaded once for several copies of a plain body, since a core may load
     * them more slowly than it computes. */
    bool holds_vectors;
    bool stores_results;
    bool is_fenced; /* each call ends before the next starts */
    /* Slots that are loaded a call ahead, as far as registers last. A store whose address comes
     * straight from a load can cost five cycles more than in a caller that has it at hand. */
    uint64_t early_slots;
    unsigned skew;      /* as in struct latput_code */
    size_t frame_bytes; /* from one call's frame to the next; 0 to reuse one */
};

/* Writes a loop that makes one call for each of `iterations` frames at `data`, which must hold one
 * frame more. It replaces the loop before, at another address. */
latput_loop *latput_loop_build(struct latput_code_buffer *buffer, const void *function,
                               const struct latput_call *call, const struct latput_design *design,
                               struct latput_error *error);

enum latput_file latput_link_file(const struct latput_link *link, const struct latput_call *call);

/* Whether timing LINK alone needs a way back that the real loop lacks. */
bool latput_link_is_round_trip(const struct latput_link *link, const struct latput_call *call);
