/* Functions with memory and state whose cost is known. Each is declared on one line, where the
 * tests find its prototype. The numbers in the comments are multiplications. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct triple {
    uint64_t quick, slow, other;
};

struct stream {
    uint64_t left;
};

uint64_t six(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f); /* 10 */
uint64_t even(uint64_t x);                                                            /* 36 */
/* 24, and as many again once in a PERIOD: 48 on average. */
uint64_t batched(uint64_t x);
uint64_t late_rows(uint64_t row, uint64_t x); /* 20, or 80 from row 3,000 on */
uint64_t repeat(uint64_t x, uint64_t n);      /* n */

uint64_t memo(uint64_t key); /* 90, unless it has seen the key */
void build_table(size_t words);
uint64_t look_up(uint64_t i); /* returns 0 */
size_t count_evenly(const uint8_t *p, size_t n);
size_t count_by_branch(const uint8_t *p, size_t n);
uint64_t load(const uint64_t *p);

void slow_first(uint64_t *z, const uint64_t *x);          /* 25, to the first of four words */
struct triple slow_field(uint64_t x);                     /* 40 */
const char *slow_pointer(const char *s, uint64_t *first); /* 40 */
void outs(uint64_t x, long *a, long *b, long *c, long *d, long *e); /* 40, to the last */
void four(uint64_t *z, const uint64_t *x);                          /* 4 */
void five(uint64_t *z, const uint64_t *x);                          /* 5 */
uint64_t next(uint64_t *s);                                         /* 30 */
uint64_t decode(struct stream *s);                                  /* 200, while any are left */

/* 20,000,000, in each of two threads. Aborts if they are held to one CPU. */
long in_two_threads(long x);
