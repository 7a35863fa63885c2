/* Copies of all that a guarded call gave, and of what it carries over to the next. */
#pragma once

#include "lib/check/guarded_call.h"

enum { LATPUT_POINTEE_BYTES = 4096 };

/* What a returned pointer leads to, outside the call's buffers. */
struct latput_pointee {
    _Alignas(16) unsigned char bytes[LATPUT_POINTEE_BYTES];
    size_t count;
    uint64_t rest; /* a hash of what a longer string has after those */
};

struct latput_outputs {
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    unsigned char *buffers[LATPUT_MAX_BUFFERS];
    size_t capacities[LATPUT_MAX_BUFFERS];
    unsigned char row[LATPUT_MAX_ROW_BYTES];
    struct latput_pointee pointee;
    uint64_t known_once; /* of states: as in struct latput_evaluator, with `row` for its values */
};

bool latput_outputs_save(struct latput_outputs *outputs, const struct latput_guarded_call *guarded,
                         struct latput_error *error);
void latput_outputs_free(struct latput_outputs *outputs);
void latput_pointee_read(struct latput_pointee *pointee, const struct latput_guarded_call *guarded);

/* The states, and the values of once(). */
bool latput_states_save(struct latput_outputs *states, const struct latput_guarded_call *guarded,
                        struct latput_error *error);
void latput_states_restore(struct latput_guarded_call *guarded,
                           const struct latput_outputs *states);
bool latput_has_states(const struct latput_inputs *inputs);

/* Whether the 8 bytes at WORD are the address of memory other than the call's buffers. */
bool latput_points_elsewhere(const struct latput_guarded_call *guarded, const unsigned char *word);

/* Whether any state holds such an address, or once() may. A copy would then share what it points
 * to. */
bool latput_states_point_elsewhere(const struct latput_guarded_call *guarded);
