/* Times plain loops, with no help from latput, against a chain of additions. Prints the cycles of
 * an iteration of the one that is named. */
#include "chains.h"
#include "figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ITERATIONS = 20000, TRIES = 200, TABLE_WORDS = 1 << 24 };

static uint64_t words[2][4] = {{1}, {1}};

static void addition(void)
{
    uint64_t sum = 0, one = 1;

    __asm__("" : "+r"(one));
    for (int i = 0; i < ITERATIONS; i++)
#pragma GCC unroll 100
        for (int step = 0; step < 100; step++) {
            sum += one;
            __asm__ volatile("" : "+r"(sum));
        }
}

static void hundred_multiplications(void)
{
    uint64_t x = 1;

    for (int i = 0; i < ITERATIONS; i++)
        MULTIPLY(x, 100);
}

static void table(void)
{
    static uint64_t state = 1;
    uint64_t zero = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        state = state * 6364136223846793005 + 1;
        zero = look_up((state >> 32) % TABLE_WORDS + zero);
    }
}

static inline void back_and_forth(void (*function)(uint64_t *, const uint64_t *))
{
    for (int i = 0; i < ITERATIONS / 2; i++) {
        function(words[0], words[1]);
        function(words[1], words[0]);
    }
}

static void chain_of_four(void)
{
    back_and_forth(four);
}

static void chain_of_five(void)
{
    back_and_forth(five);
}

static void chain_of_slow_first(void)
{
    back_and_forth(slow_first);
}

static void one_state(void)
{
    for (int i = 0; i < ITERATIONS; i++)
        next(words[0]);
}

static void one_stream(void)
{
    struct stream stream = {ITERATIONS};

    for (int i = 0; i < ITERATIONS; i++)
        decode(&stream);
}

static double seconds_of(void (*loop)(void))
{
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    loop();
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*loop)(void);
    } loops[] = {{"hundred_multiplications", hundred_multiplications},
                 {"look_up", table},
                 {"four", chain_of_four},
                 {"five", chain_of_five},
                 {"slow_first", chain_of_slow_first},
                 {"next", one_state},
                 {"decode", one_stream}};
    double times[TRIES], units[TRIES];

    for (size_t i = 0; argc == 2 && i < sizeof loops / sizeof *loops; i++) {
        if (strcmp(argv[1], loops[i].name) != 0)
            continue;
        if (loops[i].loop == table)
            build_table(TABLE_WORDS);
        for (int try = 0; try < TRIES; try++) {
            units[try] = seconds_of(addition) / 100;
            times[try] = seconds_of(loops[i].loop);
        }
        /* Whatever disturbs a try adds to it. */
        qsort(times, TRIES, sizeof *times, ascending);
        qsort(units, TRIES, sizeof *units, ascending);
        printf("%f\n", times[TRIES / 10] / units[TRIES / 10]);
        return 0;
    }
    return 2;
}
