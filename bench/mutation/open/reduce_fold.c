#include "../helpers.h"

static void add_small(uint64_t *sum, const uint64_t *t, uint64_t carry)
{
    for (int i = 0; i < 4; i++) {
        sum[i] = t[i] + carry;
        carry = sum[i] < carry;
    }
}

void reduce_fold(uint64_t *z, const uint64_t *x)
{
    uint64_t t[4] = {0};
    uint64_t u[4] = {0};
    uint128_t sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += (uint128_t)x[i + 4] * 38 + x[i];
        t[i] = sum;
        sum >>= 64;
    }
    uint64_t top = (uint64_t)sum << 1 | t[3] >> 63;
    t[3] &= 0x7fffffffffffffffu;
    add_small(t, t, top * 19);
    /* t is at least p if t + 19 reaches 2^255. */
    add_small(u, t, 19);
    uint64_t mask = (int64_t)u[3] >> 63;
    u[3] &= 0x7fffffffffffffffu;
    for (int i = 0; i < 4; i++)
        z[i] = (u[i] & mask) | (t[i] & ~mask);
}
