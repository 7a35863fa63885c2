#include "../helpers.h"

double frexp_bits(double x, int *exponent)
{
    uint64_t bits = double_bits(x);
    uint64_t size = bits & 0x7fffffffffffffffu;
    int32_t biased = size >> 52;
    *exponent = 0;
    if (size == 0 || biased == 0x7ff)
        return x + x;
    if (biased == 0) {
        int shift = __builtin_clzll(size) - 11;
        size <<= shift;
        biased = 1 - shift;
    }
    *exponent = biased - 1022;
    return as_double((bits & 0x8000000000000000u) | 0x3fe0000000000000u |
                     (size & 0x000fffffffffffffu));
}
