#include "../helpers.h"

double floor_bits(double x)
{
    uint64_t bits = double_bits(x);
    int32_t exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    if (exponent >= 52)
        return exponent == 1024 ? x + x : x;
    if (exponent < 0) {
        if (bits << 1 == 0)
            return x;
        return bits >> 63 != 0 ? -1.0 : 0.0;
    }
    uint64_t fraction = 0x000fffffffffffffu >> exponent;
    if ((bits & fraction) == 0)
        return x;
    if ((int64_t)bits < 0)
        bits += fraction;
    return as_double(bits & ~fraction);
}
