/* Inputs like the timed ones, but with values from all that their types can hold. */
#pragma once

#include "lib/inputs/inputs.h"

struct latput_widened {
    struct latput_inputs inputs;
    struct latput_source *sources;
    struct latput_buffer buffers[LATPUT_MAX_BUFFERS];
    /* For each fill, and then each stride. */
    _Alignas(16) unsigned char choices[2 * LATPUT_MAX_BUFFERS][8 * sizeof(long double)];
};

enum { LATPUT_DEFAULT_SIZES = -2, LATPUT_ALL_DEFAULTS };

/* Widens the sizes, strides and fills, or all the sources that the user has not stated, or else one
 * stated source or fill, counted in that order. False if there is nothing to widen, or no memory.
 */
bool latput_widen(struct latput_widened *widened, const struct latput_signature *signature,
                  const struct latput_inputs *inputs, int which);
void latput_widened_free(struct latput_widened *widened);
