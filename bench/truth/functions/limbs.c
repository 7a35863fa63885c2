/* Arithmetic on limbs, from buffers to a buffer. */
#include "functions.h"

typedef unsigned __int128 wide;

enum { LIMBS = 5, LIMB_BITS = 51, FOLD = 19 };
static const uint64_t limb_mask = (UINT64_C(1) << LIMB_BITS) - 1;

/* Modulo 2^255 - 19. It treats A and B alike, so that a chain through either costs the same. The
 * last carry wraps around: the highest limb is not the last to be ready. */
static inline __attribute__((always_inline)) void multiply(uint64_t *out, const uint64_t *a,
                                                           const uint64_t *b)
{
    uint64_t limbs[LIMBS], carry = 0;
#pragma GCC unroll 5
    for (int column = 0; column < LIMBS; column++) {
        wide low = 0, high = 0;
#pragma GCC unroll 5
        for (int i = 0; i < LIMBS; i++) {
            if (i <= column)
                low += (wide)a[i] * b[column - i];
            else
                high += (wide)a[i] * b[column + LIMBS - i];
        }
        wide sum = low + high * FOLD + carry;
        limbs[column] = (uint64_t)sum & limb_mask;
        carry = (uint64_t)(sum >> LIMB_BITS);
    }
    limbs[0] += carry * FOLD;
    out[0] = limbs[0] & limb_mask;
    out[1] = limbs[1] + (limbs[0] >> LIMB_BITS);
    out[2] = limbs[2];
    out[3] = limbs[3];
    out[4] = limbs[4];
}

void limbs_multiply(uint64_t *out, const uint64_t *a, const uint64_t *b)
{
    multiply(out, a, b);
}

void limbs_square(uint64_t *out, const uint64_t *a)
{
    multiply(out, a, a);
}

void limbs_add(uint64_t *out, const uint64_t *a, const uint64_t *b)
{
    uint64_t limbs[LIMBS], carry = 0;
#pragma GCC unroll 5
    for (int i = 0; i < LIMBS; i++) {
        uint64_t sum = a[i] + b[i] + carry;
        limbs[i] = sum & limb_mask;
        carry = sum >> LIMB_BITS;
    }
    limbs[0] += carry * FOLD;
#pragma GCC unroll 5
    for (int i = 0; i < LIMBS; i++)
        out[i] = limbs[i];
}

/* Only the factor's first limb counts, so a chain through it would cost something else. */
void limbs_scale(uint64_t *out, const uint64_t *a, const uint64_t *factor)
{
    uint64_t limbs[LIMBS], carry = 0, by = factor[0];
#pragma GCC unroll 5
    for (int i = 0; i < LIMBS; i++) {
        wide product = (wide)a[i] * by + carry;
        limbs[i] = (uint64_t)product & limb_mask;
        carry = (uint64_t)(product >> LIMB_BITS);
    }
    limbs[0] += carry * FOLD;
#pragma GCC unroll 5
    for (int i = 0; i < LIMBS; i++)
        out[i] = limbs[i];
}
