#include "../helpers.h"

double round_magic(double x)
{
    uint64_t bits = double_bits(x);
    uint32_t exponent = bits >> 52 & 0x7ff;
    if (exponent >= 0x433)
        return x;
    if (exponent < 0x3fe)
        return 0.0 * x;
    double size = as_double(bits & 0x7fffffffffffffffu);
    double error = size + 0x1p52 - 0x1p52 - size;
    double whole = size + error;
    if (error <= -0.5)
        whole += 1.0;
    return (int64_t)bits < 0 ? -whole : whole;
}
