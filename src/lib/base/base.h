/* Small things that the whole library uses: errors, the wall clock, one-line files, chance. */
#pragma once

#include "lib/latput.h"

#include <stdint.h>
#include <time.h>

#define LATPUT_COUNT(array) (sizeof(array) / sizeof *(array))

enum { LATPUT_MAX_TEXT = sizeof(struct latput_error) };

/* Fills ERROR and returns false. */
bool latput_fail(struct latput_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds to the text at the start of SIZE bytes, as far as it fits. */
void latput_append(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

double latput_seconds_on(clockid_t clock);

static inline double latput_seconds(void)
{
    return latput_seconds_on(CLOCK_MONOTONIC_RAW);
}

/* The first line of the file whose path FORMAT gives, without its end; false and "" if none. */
bool latput_read_line(char *line, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline size_t latput_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t latput_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t latput_divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline size_t latput_round_up(size_t value, size_t multiple)
{
    return latput_divide_up(value, multiple) * multiple;
}

/* The SplitMix64 generator: any state is a good seed. */
static inline uint64_t latput_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Maps 64 evenly spread BITS to 0 .. COUNT - 1. */
static inline uint64_t latput_scale(uint64_t bits, uint64_t count)
{
    return (unsigned __int128)bits * count >> 64;
}
