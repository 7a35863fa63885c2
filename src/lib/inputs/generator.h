/* Values from one source. */
#pragma once

#include "lib/base/base.h"
#include "lib/inputs/inputs.h"

/* Whether the source's range suits its type. */
bool latput_source_check(const struct latput_source *source, struct latput_error *error);

static inline bool latput_source_is_constant(const struct latput_source *source)
{
    return source->draw <= LATPUT_SEQUENCE && source->count == 1 && !source->formulas_vary;
}

static inline bool latput_is_range(const struct latput_source *source)
{
    return source->draw == LATPUT_UNIFORM || source->draw == LATPUT_LOGUNIFORM;
}

/* A source, with all worked out that its values share. */
struct latput_generator {
    const struct latput_source *source;
    long double low, high;
    double log_low, log_span;
};

struct latput_generator latput_generator_of(const struct latput_source *source);

/* Writes COUNT values, STRIDE apart. Each of KEYS is a place in a sequence, or else 64 evenly
 * spread bits that decide the first field; RANDOM decides any others. */
void latput_generate(const struct latput_generator *generator, const uint64_t *keys, size_t count,
                     unsigned char *values, size_t stride, uint64_t *random);

/* COUNT independent values side by side, or a sequence from its place FIRST. */
void latput_generate_array(const struct latput_generator *generator, size_t count, size_t first,
                           unsigned char *values, uint64_t *random);
