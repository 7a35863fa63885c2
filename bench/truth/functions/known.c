/* Functions for other parts of the benchmark than the suite. */
#include "functions.h"
#include "work.h"

#define DEFINE_EVERY(PERIOD)                \
    uint64_t every_##PERIOD(uint64_t x)     \
    {                                       \
        static unsigned calls;              \
        return periodic(x, &calls, PERIOD); \
    }
EACH_PERIOD(DEFINE_EVERY)

/* Sixty multiplications in ten short chains: calls that overlap are bound by the multipliers. */
uint64_t port_bound(uint64_t x)
{
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++)
        squarings(hidden(x), 6);
    return x;
}

uint32_t branch_on_bit(uint32_t x)
{
    if (x & 1)
        __asm__ volatile("nop; nop");
    else
        __asm__ volatile("nop");
    return x;
}

uint64_t sum_bytes(const uint8_t *bytes, size_t n)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += bytes[i];
    return sum;
}
