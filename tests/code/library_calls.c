/* LATPUT_FUNCTION with every way to pass and return a value. Each function checks its arguments,
 * and takes its varying one through 60 multiplications. Prints a JSON object.
 * Usage: library_calls MAX-SECONDS [EVENT] */
#include "chains.h"

#include <latput.h>
#include <stdio.h>
#include <stdlib.h>

struct pair {
    float first, second;
};

struct large {
    long items[5];
};

struct row {
    long number;
    char text[8];
    struct pair pair;
    struct large large;
};

static const struct row rows[] = {{3, "three", {3, 0.5F}, {{1, 2, 3, 4, 3}}},
                                  {4, "four", {4, 0.5F}, {{1, 2, 3, 4, 4}}}};
static unsigned long wrong_calls;

/* Without a branch, so that every call runs the same instructions. */
static inline __attribute__((always_inline)) long work(long number, bool is_right)
{
    wrong_calls += !(is_right & (number >= 3) & (number <= 4));
    MULTIPLY(number, 60);
    return number;
}

long constants(long before, long number, double real, signed char narrow, long zero)
{
    return work(number, (before == 77) & (real == 2.5) & (narrow == -3) & (zero == 0));
}

long pointer(const char *text)
{
    return work(3 + (text[0] == 'f'), (text == rows[0].text) | (text == rows[1].text));
}

long small_struct(struct pair pair)
{
    return work((long)pair.first, pair.second == 0.5F);
}

long large_struct(struct large large)
{
    return work(large.items[4], (large.items[0] == 1) & (large.items[3] == 4));
}

long on_stack(long a, long b, long c, long d, long e, long f, long g, long h, long i, long number)
{
    return work(number, (a + b + c + d + e + f == 21) & (g == 7) & (h == 8) & (i == 9));
}

struct large in_memory(long number)
{
    return (struct large){{0, work(number, true)}};
}

long clobbers_first(long number);

LATPUT_FUNCTION(timed_constants, constants, struct row, 77, row->number, 2.5, -3, 0);
LATPUT_FUNCTION(timed_pointer, pointer, struct row, row->text);
LATPUT_FUNCTION(timed_small, small_struct, struct row, row->pair);
LATPUT_FUNCTION(timed_large, large_struct, struct row, row->large);
LATPUT_FUNCTION(timed_stack, on_stack, struct row, 1, 2, 3, 4, 5, 6, 7, 8, 9, row->number);
LATPUT_FUNCTION(timed_memory, in_memory, struct row, row->number);
LATPUT_FUNCTION(timed_breach, clobbers_first, struct row, row->number);

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        const struct latput_function *function;
    } cases[] = {{"constants", &timed_constants}, {"pointer", &timed_pointer},
                 {"small_struct", &timed_small},  {"large_struct", &timed_large},
                 {"on_stack", &timed_stack},      {"in_memory", &timed_memory},
                 {"breach", &timed_breach}};

    if (argc < 2)
        return 2;
    const struct latput_options options = {.max_seconds = strtod(argv[1], NULL),
                                           .events = (const char *const *)argv + 2};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct latput_result result;
        wrong_calls = 0;
        latput_time_function(cases[i].function, rows, 2, &options, &result);
        printf("%s\"%s\": {\"error\": \"%s\", \"wrong-calls\": %lu, \"latency\": %f, "
               "\"systematic\": %f, \"throughput\": %f, \"events\": [%f, %f]}\n",
               i ? "," : "{", cases[i].name, result.error.text, wrong_calls, result.latency.cycles,
               result.latency.systematic, result.throughput.cycles, result.latency.events[0],
               result.throughput.events[0]);
    }
    puts("}");
    return 0;
}
