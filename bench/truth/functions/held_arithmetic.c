/* Held out: Montgomery arithmetic, on limbs and in place. */
#include "functions.h"
#include "work.h"

typedef unsigned __int128 wide;

enum { MOST_LIMBS = 6 };

/* Reduces a word at a time, and in constant time. INVERSE is -1 / MODULUS, modulo 2^64. */
static inline __attribute__((always_inline)) void montgomery(uint64_t *out, const uint64_t *a,
                                                             const uint64_t *b,
                                                             const uint64_t *modulus,
                                                             uint64_t inverse, int limbs)
{
    uint64_t sum[MOST_LIMBS] = {0}, reduced[MOST_LIMBS], borrow = 0;
#pragma GCC unroll 6
    for (int i = 0; i < limbs; i++) {
        wide product = (wide)a[0] * b[i] + sum[0];
        uint64_t multiple = (uint64_t)product * inverse;
        wide folded = (wide)multiple * modulus[0] + (uint64_t)product;
#pragma GCC unroll 6
        for (int j = 1; j < limbs; j++) {
            product = (wide)a[j] * b[i] + sum[j] + (uint64_t)(product >> 64);
            folded = (wide)multiple * modulus[j] + (uint64_t)product + (uint64_t)(folded >> 64);
            sum[j - 1] = (uint64_t)folded;
        }
        sum[limbs - 1] = (uint64_t)(product >> 64) + (uint64_t)(folded >> 64);
    }
#pragma GCC unroll 6
    for (int i = 0; i < limbs; i++) {
        wide difference = (wide)sum[i] - modulus[i] - borrow;
        reduced[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 64) & 1;
    }
    uint64_t keep = hidden(-borrow);
#pragma GCC unroll 6
    for (int i = 0; i < limbs; i++)
        out[i] = hidden((sum[i] & keep) | (reduced[i] & ~keep));
}

/* In the base field of BLS12-381. */
void held_field_multiply(uint64_t *out, const uint64_t *a, const uint64_t *b)
{
    static const uint64_t modulus[] = {0xb9feffffffffaaab, 0x1eabfffeb153ffff, 0x6730d2a0f6b0f624,
                                       0x64774b84f38512bf, 0x4b1ba7b6434bacd7, 0x1a0111ea397fe69a};
    montgomery(out, a, b, modulus, 0x89f3fffcfffcfffd, 6);
}

/* Five squarings in the base field of BN254, as between two windows of an exponent. */
void held_field_square(uint64_t *out, const uint64_t *a)
{
    static const uint64_t modulus[] = {0x3c208c16d87cfd47, 0x97816a916871ca8d, 0xb85045b68181585d,
                                       0x30644e72e131a029};
    uint64_t x[] = {a[0], a[1], a[2], a[3]};
    for (int i = 0; i < 5; i++)
        montgomery(x, x, x, modulus, 0x87d20782e4866389, 4);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        out[i] = hidden(x[i]);
}

/* The butterflies of a number-theoretic transform of 32 values, with made-up twiddles. */
void held_transform(int32_t *values)
{
    enum { COUNT = 32, MODULUS = 8380417, INVERSE = 58728449 };
    int64_t x[COUNT];
#pragma GCC unroll 32
    for (int i = 0; i < COUNT; i++)
        x[i] = values[i];
#pragma GCC unroll 5
    for (int layer = 0; layer < 5; layer++) {
        int span = COUNT / 2 >> layer;
#pragma GCC unroll 16
        for (int i = 0; i < COUNT / 2; i++) {
            int low = i / span * 2 * span + i % span, high = low + span;
            int64_t product = x[high] * (((1 << layer) + i / span) * 1753001 % MODULUS);
            int64_t multiple = (int32_t)((uint32_t)product * INVERSE);
            int64_t term = (int64_t)hidden((product - multiple * MODULUS) >> 32);
            x[high] = x[low] - term;
            x[low] += term;
        }
    }
#pragma GCC unroll 32
    for (int i = 0; i < COUNT; i++)
        values[i] = (int32_t)hidden(x[i]);
}
