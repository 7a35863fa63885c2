#include "../helpers.h"

static uint64_t mantissa(uint32_t size)
{
    return size >= 0x800000 ? (size & 0x7fffff) | 0x800000 : size << 1;
}

float fmodf_chunks(float x, float y)
{
    uint32_t a = float_bits(x) & 0x7fffffff;
    uint32_t b = float_bits(y) & 0x7fffffff;
    if (b == 0 || a >= 0x7f800000 || b > 0x7f800000)
        return NAN;
    if (a < b)
        return x;
    uint64_t divisor = mantissa(b);
    uint64_t rest = mantissa(a) % divisor;
    int32_t gap = (a >> 23) - (b >> 23);
    for (; gap > 40; gap -= 40)
        rest = (rest << 40) % divisor;
    rest = (rest << gap) % divisor;
    float size = (float)((double)rest * as_double((uint64_t)((b >> 23) + 873) << 52));
    return as_float(float_bits(size) | (float_bits(x) & 0x80000000));
}
