/* One untimed call at a time, with guard pages around its buffers and a watch on the ABI. */
#pragma once

#include "lib/call/frames.h"
#include "lib/call/loop.h"

struct latput_guarded_buffer {
    struct latput_region region;
    unsigned char *start, *pristine; /* the buffer, and its contents before the call */
    struct latput_extent extent;
};

struct latput_guarded_call {
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    const struct latput_call *call;
    struct latput_activity *activity; /* holds the row */

    uint32_t failed_trials;
    bool skips_init; /* which has run in this process, and has no state to fill */

    const void *function;
    enum latput_phase phase;

    struct latput_rows rows;
    struct latput_code_buffer code;
    latput_loop *loop;
    struct latput_guarded_buffer buffers[LATPUT_MAX_BUFFERS];
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    const char *warning;
    double seconds; /* of the last call */
    bool is_initialized;
};

/* The caller sets the first six members here, and the next two before each call. */
bool latput_guarded_open(struct latput_guarded_call *guarded, uint64_t seed,
                         struct latput_error *error);
void latput_guarded_close(struct latput_guarded_call *guarded);

/* Draws the next row, and fills its buffers. A state goes on from the last call. */
bool latput_guarded_load(struct latput_guarded_call *guarded, struct latput_error *error);
void latput_guarded_refill(struct latput_guarded_call *guarded, size_t number);

/* Makes new states from their `pristine` contents. The first load does that. */
void latput_guarded_initialize(struct latput_guarded_call *guarded);

/* Calls the function on the loaded row, from the buffers' first contents. False if it broke the ABI
 * or left its buffers. Any other fault ends the process. */
bool latput_guarded_run(struct latput_guarded_call *guarded, struct latput_error *error);

/* The same with each buffer that has no align= moved to the very end of its page. Only a fault in
 * a guard page counts here, since the function may rightly expect alignment. */
bool latput_guarded_run_flush(struct latput_guarded_call *guarded, struct latput_error *error);

/* Whether the function stays within its buffers when it is called on its own output, as strcat does
 * not. Follows latput_guarded_run. */
bool latput_guarded_survives_reuse(struct latput_guarded_call *guarded);

/* Whether the function stores to buffer NUMBER, even what was there already. */
bool latput_guarded_stores(struct latput_guarded_call *guarded, size_t number);
