/* Two routines whose cost is in proportion to their steps. */
#include <stdint.h>

#define INTEGER_STEPS 100
#define REAL_STEPS 100

uint64_t integer_chain(uint64_t x)
{
    for (int i = 0; i < INTEGER_STEPS; i++) {
        uint64_t one = 1;
        __asm__ volatile("" : "+r"(one));
        x *= one;
    }
    return x;
}

void real_chain(double *p)
{
    static volatile double one = 1;
    double x = *p;

    for (int i = 0; i < REAL_STEPS; i++)
        x *= one;
    *p = x;
}
