#include "../helpers.h"

float logf_series(float x)
{
    uint32_t bits = float_bits(x);
    int32_t k = 0;
    if (bits - 0x00800000 >= 0x7f000000) {
        if (bits << 1 == 0)
            return -INFINITY;
        if (bits == 0x7f800000)
            return x;
        if (bits > 0x7f800000)
            return NAN;
        bits = float_bits(x * 0x1p23f);
        k -= 23;
    }
    /* The mantissa goes between sqrt(1/2) and sqrt(2). */
    uint32_t moved = bits - 0x3f3504f3;
    k += (int32_t)moved >> 23;
    double m = as_float(bits - (moved & 0xff800000));
    double s = (m - 1.0) / (m + 1.0);
    double z = s * s;
    double sum = 0.2857143 + z * 0.2222222;
    sum = 0.4 + z * sum;
    sum = 0.6666667 + z * sum;
    return (float)(k * 0x1.62e42fefa39efp-1 + s * (2.0 + z * sum));
}
