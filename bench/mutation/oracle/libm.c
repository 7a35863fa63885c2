/* Inputs for the libm functions, in the default rounding mode. */
#include "oracle.h"

enum { TOLERANCE_ULP = 4, SWEEP_STEP = 127, NEIGHBOURS = 1 << 16 };

/* Takes the bits of two numbers, neither of them NaN. */
static bool close_bits(uint64_t a, uint64_t b, uint64_t sign)
{
    uint64_t x = a & ~sign, y = b & ~sign;
    if ((a ^ b) & sign)
        return x + y != 0 && x + y <= TOLERANCE_ULP;
    return (x > y ? x - y : y - x) <= TOLERANCE_ULP;
}

static void check_floats(float got, float wanted, double x, double y)
{
    alive = 1;
    if (isnan(got) || isnan(wanted) ? !isnan(got) || !isnan(wanted)
                                    : !close_bits(float_bits(got), float_bits(wanted), 1u << 31))
        differs("%a for %a, on %a, %a", got, wanted, x, y);
}

static void check_doubles(double got, double wanted, double x, double y)
{
    alive = 1;
    if (isnan(got) || isnan(wanted)
            ? !isnan(got) || !isnan(wanted)
            : !close_bits(double_bits(got), double_bits(wanted), 1ull << 63))
        differs("%a for %a, on %a, %a", got, wanted, x, y);
}

static void try_both_signs(uint32_t bits)
{
    float (*got)(float) = entry_for_floats(), (*wanted)(float) = contract->reference;
    for (int sign = 0; sign < 2; sign++, bits ^= 1u << 31) {
        float x = as_float(bits);
        check_floats(got(x), wanted(x), x, 0);
    }
}

static void try_around(float x, int distance)
{
    for (int i = -distance; i <= distance; i++)
        try_both_signs(float_bits(x) + i);
}

static void sweep_floats(void)
{
    /* Where expf overflows, turns subnormal and underflows, and where reductions switch. */
    static const float edges[] = {0,       0x1p-126f, 0.5f,    M_SQRT1_2, 1,         M_SQRT2,
                                  2,       87.33655f, 88,      88.72284f, 103.2789f, 103.9721f,
                                  0x1p22f, 0x1p23f,   0x1p24f, INFINITY};
    for (size_t i = 0; i < COUNT(edges); i++)
        try_around(edges[i], NEIGHBOURS);
    for (uint32_t high = 0; high < 1 << 17; high++)
        try_around(as_float(high << 14), 2);
    for (int halves = 0; halves < 1 << 17; halves++)
        try_around(halves * 0.5f, 2);
    for (int exponent = -149; exponent < 128; exponent++)
        try_around(ldexpf(M_SQRT2, exponent), 256);
    for (uint32_t bits = 0; bits < 1u << 31; bits += SWEEP_STEP)
        try_both_signs(bits);
}

/* The bits of a number with these widths of field. */
static uint64_t any_number(int exponent_bits, int fraction_bits)
{
    uint64_t top = (1 << exponent_bits) - 1;
    uint64_t exponents[] = {below(top + 1),          below(top + 1), top / 2 - 4 + below(72),
                            top / 2 - 4 + below(72), below(3),       top - below(3)};
    uint64_t fraction = below(4) ? patterned_word() : any_word() >> below(2) * below(64);
    return (below(2) << exponent_bits | ONE_OF(exponents)) << fraction_bits |
           (fraction & ((1ull << fraction_bits) - 1));
}

static double any_double(void)
{
    return as_double(any_number(11, 52));
}

static void try_double(void)
{
    double (*got)(double) = entry_for_floats(), (*wanted)(double) = contract->reference;
    for (int i = 0; i < 100; i++) {
        double x = any_double();
        check_doubles(got(x), wanted(x), x, 0);
    }
}

static void try_ldexp(void)
{
    static const int edges[] = {-1075, -1022, 0, 1024};
    double (*got)(double, int) = entry_for_floats();
    for (int i = 0; i < 100; i++) {
        double x = any_double();
        int exponent = isfinite(x) && x != 0 ? ilogb(x) : 0;
        int powers[] = {(int)below(6400) - 3200, (int)patterned_word(),
                        ONE_OF(edges) - exponent + (int)below(9) - 4,
                        -1075 - exponent + (int)below(54)};
        int n = ONE_OF(powers);
        check_doubles(got(x, n), ldexp(x, n), x, n);
    }
}

static void try_frexp(void)
{
    double (*got)(double, int *) = entry_for_floats();
    int *exponent = place(0, sizeof *exponent, sizeof *exponent);
    for (int i = 0; i < 100; i++) {
        double x = any_double();
        int wanted;
        *exponent = (int)any_word();
        check_doubles(got(x, exponent), frexp(x, &wanted), x, 0);
        /* C leaves the exponent of an infinity or a NaN open. */
        if (isfinite(x) && *exponent != wanted)
            differs("exponent %d for %d, on %a", *exponent, wanted, x);
    }
}

static void try_two_floats(void)
{
    float (*got)(float, float) = entry_for_floats(), (*wanted)(float, float) = contract->reference;
    for (int i = 0; i < 100; i++) {
        float y = as_float(any_number(8, 23));
        float multiple = y * (float)(1 + below(1 << below(12)));
        float x = as_float(below(4) ? any_number(8, 23) : float_bits(multiple) + below(3) - 1);
        check_floats(got(x, y), wanted(x, y), x, y);
    }
}

const struct contract libm_contracts[] = {
    {"expf", expf, NOTHING, sweep_floats, 1},         {"logf", logf, NOTHING, sweep_floats, 1},
    {"roundf", roundf, NOTHING, sweep_floats, 1},     {"floor", floor, NOTHING, try_double, 60000},
    {"round", round, NOTHING, try_double, 60000},     {"rint", rint, NOTHING, try_double, 60000},
    {"ldexp", ldexp, NOTHING, try_ldexp, 40000},      {"frexp", frexp, NOTHING, try_frexp, 60000},
    {"fmodf", fmodf, NOTHING, try_two_floats, 20000}, {0},
};
