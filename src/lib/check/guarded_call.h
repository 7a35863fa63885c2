/* One untimed call at a time, with guard pages around its buffers and a watch on the ABI. */
#pragma once

#include "lib/call/code_buffer.h"
#include "lib/call/convention.h"
#include "lib/check/variation.h"
#include "lib/check/watch.h"

/* A signature, and inputs on which the function is to be right. */
struct latput_domain {
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    bool is_advisory; /* outside what the user has stated, so that a difference is a warning */
};

/* How one call is made. None of it should change what right code does. */
struct latput_manner {
    bool has_junk;  /* in the bits of registers that the ABI leaves undefined */
    bool has_noise; /* around the buffers, in place of the usual mark */
    bool misaligns; /* buffers that have no align= */
    bool recovers;
    unsigned most_ticks;
};

enum latput_ending { LATPUT_RETURNED, LATPUT_BREACHED, LATPUT_CRASHED, LATPUT_ABANDONED };

struct latput_guarded_call {
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    const struct latput_call *call;
    struct latput_activity *activity;
    uint64_t seed;
    uint32_t failed_trials;
    bool owns_process;
    bool skips_init;     /* which has run in this process, and has nothing to fill */
    unsigned char *row;  /* the activity's, unless the caller gives another */
    bool locates_faults; /* in guard pages, as the activity's crash */
    size_t domain;       /* its number */
    /* Of a baseline from another build, whose hooks and expressions are for its own data; or NULL.
     */
    const struct latput_inputs *other;
    bool inits_both; /* at once, as there are no states that would need a turn for each */

    const void *function;
    enum latput_phase phase;
    struct latput_manner manner;

    /* With the row's drawn values, these two decide all of an input. */
    enum latput_variation variation;
    size_t number;

    struct latput_rows rows;
    struct latput_code_buffer code;
    latput_loop *loop;
    struct latput_guarded_buffer buffers[LATPUT_MAX_BUFFERS];
    struct latput_placement placements[LATPUT_MAX_BUFFERS];
    size_t loaded_bytes;
    bool is_initialized, is_evaluated;
    void (*due_after)(const void *row, const void *result);

    /* Of the last call: */
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    const char *warning;
    double seconds;
    int error_number;
    int signal; /* that ended it, or 0 */
    bool has_faulted;
};

/* The caller sets the first group of members here, and the second before each call. */
bool latput_guarded_open(struct latput_guarded_call *guarded, struct latput_error *error);
void latput_guarded_close(struct latput_guarded_call *guarded);

/* Goes on with INPUTS, which differ from its own only in their values. */
void latput_guarded_adopt(struct latput_guarded_call *guarded, const struct latput_inputs *inputs);

/* Draws the values of input NUMBER, which the caller may then change. */
void latput_guarded_draw(struct latput_guarded_call *guarded, enum latput_variation variation,
                         size_t number);

/* Works out the rest of the row, and fills its buffers. A state goes on from the last call. */
bool latput_guarded_load(struct latput_guarded_call *guarded, struct latput_error *error);
void latput_guarded_refill(struct latput_guarded_call *guarded, size_t number);

/* Makes the states and the values of once() anew, as the first load did. */
void latput_guarded_initialize_again(struct latput_guarded_call *guarded);

/* Calls the function on the loaded row, from the buffers' first contents. Unless the manner
 * recovers, a crash ends the process. */
enum latput_ending latput_guarded_run(struct latput_guarded_call *guarded,
                                      struct latput_error *error);

/* Runs --after for the last call, whose outputs may then be gone. All the others here do that
 * first. */
void latput_guarded_finish(struct latput_guarded_call *guarded);

/* The same with each buffer that has no align= moved to the very end of its page. Only a fault in
 * a guard page counts here, since the function may rightly expect alignment. */
bool latput_guarded_run_flush(struct latput_guarded_call *guarded, struct latput_error *error);

/* Whether the function stays within its buffers when it is called on its own output, as strcat does
 * not. Follows latput_guarded_run. */
bool latput_guarded_survives_reuse(struct latput_guarded_call *guarded);

/* Whether the function stores to buffer NUMBER, even what was there already. */
bool latput_guarded_stores(struct latput_guarded_call *guarded, size_t number);

/* As latput_name_input, for the loaded row. */
void latput_guarded_name_input(const struct latput_guarded_call *guarded,
                               char text[LATPUT_MAX_TEXT]);
