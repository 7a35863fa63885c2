/* Many arguments, in registers of both kinds and on the stack. */
#include "functions.h"
#include "work.h"

static inline uint64_t absorb(uint64_t sum, uint64_t word)
{
    return squarings(sum ^ word, 2);
}

uint64_t mix_six(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f)
{
    return absorb(absorb(absorb(absorb(absorb(squarings(a, 2), b), c), d), e), f);
}

/* The stack's arguments are needed last, so the way that they are stored is off the chain. They
 * also bring enough work to hide what storing them costs. */
uint64_t mix_ten(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                 uint64_t h, uint64_t i, uint64_t j)
{
    uint64_t sum = absorb(absorb(absorb(absorb(absorb(squarings(a, 2), b), c), d), e), f);
    return absorb(absorb(absorb(absorb(sum, squarings(g, 8)), squarings(h, 8)), squarings(i, 8)),
                  squarings(j, 8));
}

/* Means of means, so that a chain of calls keeps its value. */
double mix_doubles(double a, double b, double c, double d, double e, double f, double g, double h)
{
    double mean = (((a + b) * 0.5 + c) * 0.5 + d) * 0.5;
    return ((((mean + e) * 0.5 + f) * 0.5 + g) * 0.5 + h) * 0.5;
}

double mix_kinds(uint32_t a, double x, uint8_t b, float y, uint64_t c, double z)
{
    return (double)(int64_t)squarings(c + a + b, 16) * x + y / z;
}
