/* Random inputs. They are drawn between windows, so that a loop only has to load them. */
#include "plain.h"

#include <string.h>
#include <sys/random.h>

_Alignas(4096) unsigned char arena[ARENA_BYTES];

static uint64_t sequence;

__attribute__((constructor)) static void seed(void)
{
    if (getrandom(&sequence, sizeof sequence, 0) < 0)
        sequence = (uintptr_t)&sequence;
    draw_bytes(ARENA_BYTES);
}

/* SplitMix64. */
uint64_t random_word(void)
{
    uint64_t word = sequence += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

uint32_t random_below(uint32_t limit)
{
    return (unsigned __int128)random_word() * limit >> 64;
}

double random_between(double low, double high)
{
    return low + (high - low) * (double)(random_word() >> 11) * 0x1p-53;
}

void draw_bytes(size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t))
        memcpy(arena + at, &(uint64_t){random_word()}, sizeof(uint64_t));
}

void draw_below(size_t count, uint32_t limit)
{
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)arena)[i] = random_below(limit);
}

void draw_doubles(void)
{
    for (size_t i = 0; i < ARENA_BYTES / sizeof(double); i++)
        ((double *)arena)[i] = random_between(0.5, 2);
}

void draw_floats(void)
{
    for (size_t i = 0; i < ARENA_BYTES / sizeof(float); i++)
        ((float *)arena)[i] = (float)random_between(0.5, 2);
}
