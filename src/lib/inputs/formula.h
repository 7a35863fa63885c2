/* Numbers that depend on a row, and the sources that are made of them. */
#pragma once

#include "lib/inputs/generator.h"

/* The first is quicker, and the second holds any integer of 64 bits. */
double latput_formula_value(const struct latput_formula *formula, const void *row);
long double latput_formula_exact(const struct latput_formula *formula, const void *row);

struct latput_resolved {
    struct latput_source source;
    struct latput_generator generator;
    _Alignas(16) unsigned char values[LATPUT_MAX_FORMULAS * LATPUT_MAX_VALUE_BYTES];
};

/* A generator for SOURCE with the values that its formulas, if any, have in ROW. They are converted
 * as in C; a range that is empty there shrinks to its low end. */
const struct latput_generator *latput_resolve(struct latput_resolved *resolved,
                                              const struct latput_source *source, const void *row);
