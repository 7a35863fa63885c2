/* What the subjects share. It is not mutated. */
#ifndef MUTATION_HELPERS_H
#define MUTATION_HELPERS_H

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ONES 0x0101010101010101u
#define HIGHS 0x8080808080808080u

typedef unsigned __int128 uint128_t;

#define ACCESSORS(bits)                                          \
    static inline uint##bits##_t load##bits(const void *p)       \
    {                                                            \
        uint##bits##_t word;                                     \
        memcpy(&word, p, sizeof word);                           \
        return word;                                             \
    }                                                            \
    static inline void store##bits(void *p, uint##bits##_t word) \
    {                                                            \
        memcpy(p, &word, sizeof word);                           \
    }

ACCESSORS(16)
ACCESSORS(32)
ACCESSORS(64)

static inline uint32_t float_bits(float x)
{
    return load32(&x);
}

static inline uint64_t double_bits(double x)
{
    return load64(&x);
}

static inline float as_float(uint32_t bits)
{
    float x;
    store32(&x, bits);
    return x;
}

static inline double as_double(uint64_t bits)
{
    double x;
    store64(&x, bits);
    return x;
}

#endif
