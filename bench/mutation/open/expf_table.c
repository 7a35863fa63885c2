#include "../helpers.h"

/* 2^(i/8) */
static const double powers[8] = {
    1.0,
    1.0905077326652577,
    1.189207115002721,
    1.2968395546510096,
    1.4142135623730951,
    1.5422108254079407,
    1.681792830507429,
    1.8340080864093424,
};

float expf_table(float x)
{
    uint32_t top = float_bits(x) >> 20 & 0x7ff;
    if (top >= 0x42b) {
        if (x != x)
            return x + x;
        if (x > 0x1.62e42ep6f)
            return INFINITY;
        if (x < -0x1.9fe368p6f)
            return 0.0f;
    }
    double z = x * 0x1.71547652b82fep3;
    double shifted = z + 0x1.8p52;
    uint64_t k = double_bits(shifted);
    double r = (z - (shifted - 0x1.8p52)) * 0x1.62e42fefa39efp-4;
    double scale = as_double(double_bits(powers[k & 7]) + (k >> 3 << 52));
    double sum = 0.16666667 + r * 0.04166667;
    sum = 0.5 + r * sum;
    sum = 1.0 + r * sum;
    return (float)(scale + scale * r * sum);
}
