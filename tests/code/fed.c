/* Functions that run 200 instructions more if their input is what the call before put out. */
#include "fed.h"

#include <stdbool.h>

static inline __attribute__((always_inline)) long step(long input)
{
    static long last;
    bool is_fed = input == last;

    last = (long)((unsigned long)input * 0x9e3779b97f4a7c15 + 1);
    if (is_fed)
        __asm__ volatile(".rept 200; nop; .endr");
    return last;
}

long result_to_value(long x)
{
    return step(x);
}

long result_to_second(long unused, long x)
{
    (void)unused;
    return step(x);
}

long result_to_stack(long a, long b, long c, long d, long e, long f, long g, long h, long x)
{
    (void)a, (void)b, (void)c, (void)d, (void)e, (void)f, (void)g, (void)h;
    return step(x);
}

double result_to_real(double x)
{
    union {
        double real;
        long bits;
    } value = {x};

    value.bits = step(value.bits);
    return value.real;
}

long result_to_buffer(const long *x)
{
    return step(*x);
}

const long *result_to_pointer(const long *x)
{
    static long cell;
    cell = step(*x);
    return &cell;
}

struct two_words pair_to_value(struct two_words x)
{
    return (struct two_words){1, step(x.second)};
}

struct five_words memory_to_value(struct five_words x)
{
    return (struct five_words){{0, 0, 0, step(x.words[3]), 0}};
}

void out_to_value(long x, long *z)
{
    *z = step(x);
}

void buffer_to_buffer(long *z, const long *x)
{
    z[1] = step(x[1]);
}

void one_state(long *x)
{
    *x = step(*x);
}
