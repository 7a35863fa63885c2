#include "lib/type/value.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const struct latput_format latput_formats[] = {
    [LATPUT_BINARY16] = {11, -13, 16, 5},
    [LATPUT_FLOAT] = {FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, 9},
    [LATPUT_DOUBLE] = {DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, 17},
    [LATPUT_LONG_DOUBLE] = {LDBL_MANT_DIG, LDBL_MIN_EXP, LDBL_MAX_EXP, 21},
    [LATPUT_BINARY128] = {113, -16381, 16384, 21},
};

union number {
    unsigned __int128 whole;
    float as_float;
    double as_double;
    long double as_long_double;
    latput_binary128 as_binary128;
};

struct latput_type latput_scalar_type(enum latput_kind kind, unsigned size)
{
    return (struct latput_type){LATPUT_SCALAR, size, size, 1, {{kind, 0, size}}};
}

/* Not every compiler has _Float16. */
enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_ONE = 0x400, HALF_LEAST_EXPONENT = -24 };

static unsigned to_binary16(double number)
{
    unsigned sign = signbit(number) ? HALF_SIGN : 0;

    if (!isfinite(number))
        return sign | HALF_INFINITY | (isnan(number) ? HALF_ONE / 2 : 0);
    int steps = fabs(number) < 0x1p-14 ? 0 : ilogb(number) + 14;
    double bits = steps * HALF_ONE + rint(ldexp(fabs(number), -HALF_LEAST_EXPONENT - steps));
    return sign | (unsigned)fmin(bits, HALF_INFINITY);
}

static double from_binary16(unsigned bits)
{
    unsigned magnitude = bits & ~HALF_SIGN;
    int steps = magnitude < HALF_ONE ? 0 : (int)(magnitude / HALF_ONE) - 1;
    double size = magnitude > HALF_INFINITY ? NAN
                  : magnitude == HALF_INFINITY
                      ? INFINITY
                      : ldexp(magnitude - steps * HALF_ONE, HALF_LEAST_EXPONENT + steps);
    return bits & HALF_SIGN ? -size : size;
}

void latput_field_set(const struct latput_field *field, void *value, latput_binary128 number)
{
    union number stored = {0};

    switch (field->kind) {
    case LATPUT_BINARY16:
        stored.whole = to_binary16((double)number);
        break;
    case LATPUT_FLOAT:
        stored.as_float = (float)number;
        break;
    case LATPUT_DOUBLE:
        stored.as_double = (double)number;
        break;
    case LATPUT_LONG_DOUBLE:
        stored.as_long_double = (long double)number;
        break;
    case LATPUT_BINARY128:
        stored.as_binary128 = number;
        break;
    case LATPUT_BOOL:
        stored.whole = number != 0;
        break;
    default:
        stored.whole = number < 0 ? -(unsigned __int128)-number : (unsigned __int128)number;
    }
    memcpy((char *)value + field->offset, &stored, field->size);
}

latput_binary128 latput_field_get(const struct latput_field *field, const void *value)
{
    union number stored = {0};
    unsigned unused_bits = 128 - 8 * field->size;

    memcpy(&stored, (const char *)value + field->offset, field->size);
    switch (field->kind) {
    case LATPUT_BINARY16:
        return from_binary16((unsigned)stored.whole);
    case LATPUT_FLOAT:
        return stored.as_float;
    case LATPUT_DOUBLE:
        return stored.as_double;
    case LATPUT_LONG_DOUBLE:
        return stored.as_long_double;
    case LATPUT_BINARY128:
        return stored.as_binary128;
    case LATPUT_SIGNED:
        return (latput_binary128)((__int128)(stored.whole << unused_bits) >> unused_bits);
    default:
        return (latput_binary128)stored.whole;
    }
}

static bool is_finite(latput_binary128 number)
{
    return number * 0 == 0;
}

bool latput_field_holds(const struct latput_field *field, latput_binary128 number)
{
    unsigned char value[LATPUT_MAX_VALUE_BYTES];

    if (!latput_is_floating(field) && !(fabs((double)number) < 0x1p128))
        return false;
    latput_field_set(field, value, number);
    latput_binary128 kept = latput_field_get(field, value);
    return latput_is_floating(field) ? is_finite(kept) == is_finite(number) : kept == number;
}

long double latput_field_number(const struct latput_field *field, const void *value)
{
    union number stored = {0};

    if (field->kind == LATPUT_FLOAT)
        return *(float *)memcpy(&stored.as_float, (const char *)value + field->offset,
                                sizeof(float));
    if (field->size > sizeof(uint64_t) || field->kind == LATPUT_BINARY16)
        return (long double)latput_field_get(field, value);
    memcpy(&stored, (const char *)value + field->offset, field->size);
    unsigned unused_bits = 64 - 8 * field->size;
    if (field->kind == LATPUT_DOUBLE)
        return stored.as_double;
    if (field->kind == LATPUT_SIGNED)
        return (int64_t)((uint64_t)stored.whole << unused_bits) >> unused_bits;
    return (uint64_t)stored.whole;
}

/* Finite numbers of one sign and exponent are as many ULP apart as their bits; else 0. */
static double steps_apart(const struct latput_field *field, const void *baseline, const void *other)
{
    const struct latput_format *format = &latput_formats[field->kind];
    const uint64_t all_ones = 2 * format->most_exponent - 1;
    const char *values[] = {(const char *)baseline + field->offset,
                            (const char *)other + field->offset};
    uint64_t a = 0, b = 0;

    if (field->kind == LATPUT_FLOAT)
        memcpy(&a, values[0], sizeof(float)), memcpy(&b, values[1], sizeof(float));
    else if (field->kind == LATPUT_DOUBLE)
        memcpy(&a, values[0], sizeof(double)), memcpy(&b, values[1], sizeof(double));
    else
        return 0;
    if ((a ^ b) >> (format->digits - 1) != 0 || (a >> (format->digits - 1) & all_ones) == all_ones)
        return 0;
    return (double)(int64_t)(a > b ? a - b : b - a);
}

double latput_field_ulps(const struct latput_field *field, const void *baseline, const void *other)
{
    if (memcmp((const char *)baseline + field->offset, (const char *)other + field->offset,
               field->size) == 0)
        return 0;
    if (!latput_is_floating(field))
        return INFINITY;
    double steps = steps_apart(field, baseline, other);
    if (steps > 0)
        return steps;

    long double want = latput_field_number(field, baseline),
                got = latput_field_number(field, other);
    if (isnan(want) && isnan(got))
        return 0;
    long double distance = field->kind != LATPUT_BINARY128
                               ? fabsl(got - want)
                               : fabsl((long double)(latput_field_get(field, other) -
                                                     latput_field_get(field, baseline)));
    /* Equal numbers have other bits only in their padding, or as zeros of both signs. */
    if (want == got && !(distance > 0))
        return !signbit(want) == !signbit(got) ? 0 : INFINITY;
    if (!isfinite(distance))
        return INFINITY;
    const struct latput_format *format = &latput_formats[field->kind];
    int exponent = format->least_exponent;
    if (want != 0)
        frexpl(want, &exponent);
    exponent = exponent < format->least_exponent ? format->least_exponent : exponent;
    return (double)ldexpl(distance, format->digits - exponent);
}

/* At least six, so that round numbers get no exponent. */
static int fewest_decimals(const struct latput_field *field, long double number)
{
    const struct latput_field alone = {field->kind, 0, field->size};
    int decimals = field->kind == LATPUT_BINARY16 ? latput_formats[field->kind].decimals : 6;
    unsigned char value[sizeof(union number)];
    char text[64];

    for (; decimals < latput_formats[field->kind].decimals &&
           snprintf(text, sizeof text, "%.*Lg", decimals, number) < (int)sizeof text;
         decimals++) {
        latput_field_set(&alone, value,
                         field->size > sizeof(double) ? strtold(text, NULL) : strtod(text, NULL));
        if (latput_field_number(&alone, value) == number)
            break;
    }
    return decimals;
}

void latput_value_print(FILE *stream, const struct latput_type *type, const void *value)
{
    fputs(type->field_count > 1 ? "{" : "", stream);
    for (size_t i = 0; i < type->field_count; i++) {
        const struct latput_field *field = &type->fields[i];
        long double number = (long double)latput_field_get(field, value);
        if (field->is_overlay)
            continue;
        fputs(i > 0 ? ", " : "", stream);
        if (field->kind == LATPUT_POINTER)
            fprintf(stream, "%#llx", (unsigned long long)number);
        else if (latput_is_floating(field))
            fprintf(stream, "%.*Lg", fewest_decimals(field, number), number);
        else
            fprintf(stream, "%.0Lf", number);
    }
    fputs(type->field_count > 1 ? "}" : "", stream);
}
