/* The references of the functions that libc does not have. */
#ifndef MUTATION_PLAIN_H
#define MUTATION_PLAIN_H

#include "helpers.h"

unsigned plain_sad(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int w, int h);
void plain_average(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h);
/* The first is vertical, and the second horizontal. */
void plain_filter4(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h);
void plain_filter8(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h);

/* Operands have four limbs, and products eight. The first two return the carry or the borrow. */
uint64_t plain_add(uint64_t *z, const uint64_t *x, const uint64_t *y);
uint64_t plain_sub(uint64_t *z, const uint64_t *x, const uint64_t *y);
void plain_mul(uint64_t *z, const uint64_t *x, const uint64_t *y);
void plain_square(uint64_t *z, const uint64_t *x);
/* The least residue modulo 2^255 - 19: of eight limbs, and of any sum. */
void plain_reduce(uint64_t *z, const uint64_t *x);
void plain_addmod(uint64_t *z, const uint64_t *x, const uint64_t *y);

#endif
