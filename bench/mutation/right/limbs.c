#include "../helpers.h"

uint64_t add_bytes(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    unsigned sum = 0;
    for (int i = 0; i < 32; i++) {
        sum = (sum >> 8) + ((const uint8_t *)x)[i] + ((const uint8_t *)y)[i];
        ((uint8_t *)z)[i] = sum;
    }
    return sum >> 8;
}

void mul_halves(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    uint128_t sum = 0;
    for (int column = 0; column < 16; column++, sum >>= 32) {
        for (int i = column < 8 ? 0 : column - 7; i < 8 && i <= column; i++)
            sum += (uint128_t)load32((const uint32_t *)x + i) *
                   load32((const uint32_t *)y + column - i);
        store32((uint32_t *)z + column, sum);
    }
}
