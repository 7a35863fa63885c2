/* Prints the cycles of one INSTANCE among many, by a plain loop. */
#include <stdio.h>
#include <time.h>

#if __has_include("instance.h")
#include "instance.h"
#else
typedef long value;
#define INSTANCE(x) (x)
#endif

#define TIMES_4(STATEMENT) STATEMENT STATEMENT STATEMENT STATEMENT
#define TIMES_16(STATEMENT) TIMES_4(TIMES_4(STATEMENT))

enum { LAPS = 4000, TRIES = 3000 };

static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void)
{
    static volatile value input = 1;
    value x = input;
    long sum = (long)input;
    double least_work = 1, least_chain = 1;

    for (int i = 0; i < TRIES; i++) {
        const double start = seconds();
        for (int lap = 0; lap < LAPS; lap++) {
            TIMES_16((void)INSTANCE(x);)
        }
        const double middle = seconds();
        /* One cycle for each. */
        for (int lap = 0; lap < LAPS; lap++) {
            TIMES_16(sum += lap; __asm__ volatile("" : "+r"(sum), "+r"(lap));)
        }
        const double work = middle - start, chain = seconds() - middle;
        least_work = work < least_work ? work : least_work;
        least_chain = chain < least_chain ? chain : least_chain;
    }
    printf("%f\n", least_work / least_chain);
    return 0;
}
