#include "../helpers.h"

void mul_rows(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    uint64_t t[8] = {0};
    for (int i = 0; i < 4; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < 4; j++) {
            uint128_t product = (uint128_t)x[i] * y[j];
            uint64_t low = (uint64_t)product + carry;
            uint64_t high = product >> 64;
            high += low < carry;
            t[i + j] += low;
            high += t[i + j] < low;
            carry = high;
        }
        t[i + 4] = carry;
    }
    for (int i = 0; i < 8; i++)
        z[i] = t[i];
}
