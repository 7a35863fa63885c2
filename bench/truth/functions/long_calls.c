/* Calls of about 0.1, 1 and 5 ms at 3 GHz. */
#include "functions.h"
#include "work.h"

uint64_t long_power(uint64_t x)
{
    for (int i = 0; i < 10000; i++)
        x = squarings(x, 10) + 1;
    return x;
}

/* The logistic map, which stays between 0 and 1. */
double long_orbit(double x)
{
    for (int i = 0; i < 500000; i++)
        x = 3.9 * x * (1 - x);
    return x;
}

uint64_t long_stretch(uint64_t key)
{
    for (uint64_t i = 0; i < 1000000; i++)
        key = squarings(rotate_left(key, 23) ^ i, 4) + 1;
    return key;
}
