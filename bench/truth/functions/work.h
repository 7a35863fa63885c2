/* Work that the compiler cannot shorten, for the functions to be made of. */
#ifndef WORK_H
#define WORK_H

#include <stdint.h>

/* Keeps a branch a branch, and a loop from becoming a library call. */
#define BARRIER() __asm__ volatile("" ::: "memory")

static inline uint64_t hidden(uint64_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* COUNT dependent multiplications, in a straight line. */
static inline __attribute__((always_inline)) uint64_t squarings(uint64_t x, int count)
{
#pragma GCC unroll 64
    for (int i = 0; i < count; i++)
        x = hidden(x * x);
    return x;
}

/* RESULT, once WORK is done. What a function returns then does not depend on its private state,
 * so that it passes a comparison with itself. */
static inline uint64_t once_done(uint64_t work, uint64_t result)
{
    return (work & hidden(0)) | result;
}

/* One call in PERIOD takes as long as all the others together. */
static inline __attribute__((always_inline)) uint64_t periodic(uint64_t x, unsigned *calls,
                                                               unsigned period)
{
    enum { STEP = 12 };
    x = squarings(x, STEP);
    if (__builtin_expect(++*calls < period, 1))
        return x;
    *calls = 0;
    uint64_t work = x;
    for (unsigned i = 0; i < period; i++)
        work = squarings(work, STEP);
    return once_done(work, x);
}

static inline uint64_t rotate_left(uint64_t x, int bits)
{
    return x << bits | x >> (64 - bits);
}

#endif
