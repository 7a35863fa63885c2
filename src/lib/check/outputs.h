/* A copy of all that a guarded call gave. */
#pragma once

#include "lib/check/guarded_call.h"

struct latput_outputs {
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    unsigned char *buffers[LATPUT_MAX_BUFFERS];
};

bool latput_outputs_save(struct latput_outputs *outputs, const struct latput_guarded_call *guarded,
                         struct latput_error *error);
void latput_outputs_free(struct latput_outputs *outputs);

void latput_states_restore(struct latput_guarded_call *guarded,
                           const struct latput_outputs *outputs);

/* Whether the 8 bytes at WORD are the address of memory other than the call's buffers. */
bool latput_points_elsewhere(const struct latput_guarded_call *guarded, const unsigned char *word);

/* Whether any state holds such an address. A copy of it would then share what it points to. */
bool latput_states_point_elsewhere(const struct latput_guarded_call *guarded);
