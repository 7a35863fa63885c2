#include "../helpers.h"

float expf_double(float x)
{
    return (float)exp2(x * M_LOG2E);
}

/* Up to three ULP out, which the default tolerance allows. */
float logf_loose(float x)
{
    float y = (float)log((double)x);
    return isnormal(y) ? as_float(float_bits(y) + 2) : y;
}

/* Its NaN has another sign and payload. */
double floor_integer(double x)
{
    if (isnan(x))
        return as_double(0xfff8000000000123);
    if (fabs(x) >= 0x1p52)
        return x;
    int64_t whole = (int64_t)x;
    return copysign((double)(whole - ((double)whole > x)), x);
}

double round_truncated(double x)
{
    return trunc(x + copysign(0x1.fffffffffffffp-2, x));
}

double ldexp_long(double x, int n)
{
    return (double)ldexpl(x, n);
}

float fmodf_double(float x, float y)
{
    return (float)fmod((double)x, (double)y);
}
