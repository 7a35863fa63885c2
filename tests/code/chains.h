/* Chains of known length, in portable C. */
#pragma once

#include <stdint.h>

/* The compiler cannot see through the empty statement, so each step is one multiplication. */
#define MULTIPLY(x, times)                                                   \
    do {                                                                     \
        uint64_t one = 1;                                                    \
        __asm__("" : "+r"(one));                                             \
        _Pragma("GCC unroll 200") for (int step = 0; step < (times); step++) \
        {                                                                    \
            (x) *= one;                                                      \
            __asm__ volatile("" : "+r"(x));                                  \
        }                                                                    \
    } while (0)
