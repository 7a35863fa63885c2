#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "figures.h"

#include "chains.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#ifndef PERIOD
#define PERIOD 2048
#endif

uint64_t six(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f)
{
    (void)b, (void)c, (void)d, (void)e, (void)f;
    MULTIPLY(a, 10);
    return a;
}

uint64_t even(uint64_t x)
{
    MULTIPLY(x, 36);
    return x;
}

uint64_t batched(uint64_t x)
{
    static unsigned calls;

    for (int i = ++calls % PERIOD == 0 ? PERIOD : 0; i > 0; i--)
        MULTIPLY(x, 24);
    MULTIPLY(x, 24);
    return x;
}

uint64_t late_rows(uint64_t row, uint64_t x)
{
    if (row >= 3000)
        MULTIPLY(x, 60);
    MULTIPLY(x, 20);
    return x;
}

uint64_t repeat(uint64_t x, uint64_t n)
{
    for (; n > 0; n--)
        MULTIPLY(x, 1);
    return x;
}

uint64_t memo(uint64_t key)
{
    static uint64_t keys[4096];
    uint64_t *slot = &keys[key >> 52];

    if (*slot != key) {
        *slot = key;
        MULTIPLY(key, 90);
    }
    return key;
}

static volatile uint64_t *table;

void build_table(size_t words)
{
    table = malloc(words * sizeof *table);
    for (size_t i = 0; i < words; i++)
        table[i] = 0;
}

uint64_t look_up(uint64_t i)
{
    return table[i];
}

size_t count_evenly(const uint8_t *p, size_t n)
{
    size_t high = 0;

    while (n--)
        high += *p++ >> 7;
    return high;
}

size_t count_by_branch(const uint8_t *p, size_t n)
{
    size_t high = 0;

    while (n--)
        if (*p++ >> 7) {
            high++;
            __asm__ volatile("");
        }
    return high;
}

uint64_t load(const uint64_t *p)
{
    return *p;
}

void slow_first(uint64_t *z, const uint64_t *x)
{
    uint64_t word = x[0];

    for (int i = 1; i < 4; i++)
        ((volatile uint64_t *)z)[i] = x[i];
    MULTIPLY(word, 25);
    z[0] = word;
}

struct triple slow_field(uint64_t x)
{
    uint64_t slow = x;

    MULTIPLY(slow, 40);
    return (struct triple){x, slow, 0};
}

const char *slow_pointer(const char *s, uint64_t *first)
{
    uint64_t letter = *first = (unsigned char)*s;

    MULTIPLY(letter, 40);
    return s + (letter & 1);
}

void outs(uint64_t x, long *a, long *b, long *c, long *d, long *e)
{
    *a = *b = *c = *d = (long)x;
    MULTIPLY(x, 40);
    *e = (long)x;
}

void four(uint64_t *z, const uint64_t *x)
{
    uint64_t word = *x;

    MULTIPLY(word, 4);
    *z = word;
}

void five(uint64_t *z, const uint64_t *x)
{
    uint64_t word = *x;

    MULTIPLY(word, 5);
    *z = word;
}

uint64_t next(uint64_t *s)
{
    uint64_t old = *s, word = old;

    MULTIPLY(word, 30);
    *s = word + 1;
    return old;
}

uint64_t decode(struct stream *s)
{
    uint64_t word = s->left;

    if (word > 0) {
        MULTIPLY(word, 200);
        s->left = word - 1;
    }
    return word;
}

static void *in_thread(void *x)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        abort();
    return (void *)repeat((uintptr_t)x, 20000000);
}

long in_two_threads(long x)
{
    pthread_t threads[2];

    for (int i = 0; i < 2; i++)
        if (pthread_create(&threads[i], NULL, in_thread, NULL) != 0)
            abort();
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return x;
}
