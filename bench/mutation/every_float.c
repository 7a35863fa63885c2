/* Usage: every_float STEP LIBRARY FUNCTION...
   Prints the seconds that a plain loop over all floats takes, summed over the functions. It times
   every STEPth block of floats, since costs depend on the range. */
#include "helpers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BLOCK = 1 << 16, BLOCKS = 1 << 16 };

static volatile uint32_t sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static double seconds_for_all(float (*function)(float), uint32_t step)
{
    uint32_t sum = 0, timed = 0;
    double start = now();
    for (uint32_t block = 0; block < BLOCKS; block += step, timed++)
        for (uint32_t i = 0; i < BLOCK; i++)
            sum += float_bits(function(as_float(block * BLOCK + i)));
    sink = sum;
    return (now() - start) * BLOCKS / timed;
}

int main(int argc, char **argv)
{
    void *library = argc > 3 ? dlopen(argv[2], RTLD_NOW) : NULL;
    double seconds = 0;
    if (!library)
        return 2;
    for (int i = 3; i < argc; i++) {
        float (*function)(float) = dlsym(library, argv[i]);
        if (!function)
            return 2;
        seconds += seconds_for_all(function, strtoul(argv[1], NULL, 10));
    }
    printf("%f\n", seconds);
    return 0;
}
