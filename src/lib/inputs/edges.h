/* Values that tend to break code, within what a source allows. */
#pragma once

#include "lib/inputs/generator.h"

/* Whether the generator's source could give VALUE, which is of its target's type. */
bool latput_allows(const struct latput_generator *generator, const void *value);

/* VALUE has been drawn from GENERATOR. Replaces most of its fields with an end of their range, a
 * zero, a subnormal, an infinity, a NaN, a tie, a power of two, or a neighbour of one of these. */
void latput_move_to_edges(const struct latput_generator *generator, void *value, uint64_t *random);

/* The lowest value that it allows, or the highest; of floating-point bits, an infinity. */
void latput_end_of_range(const struct latput_generator *generator, bool is_high, void *value);
