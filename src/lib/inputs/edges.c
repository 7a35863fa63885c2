#include "lib/inputs/edges.h"

#include "lib/type/value.h"

#include <math.h>
#include <string.h>

enum { TRIES = 4 };

static int below(uint64_t *random, int count)
{
    return (int)latput_scale(latput_random(random), count);
}

static int between(uint64_t *random, int low, int high)
{
    return low + below(random, high < low ? 1 : high - low + 1);
}

struct range {
    long double low, high;
};

/* Of an integer of 128 bits, the range of its low half. */
static struct range range_of(const struct latput_generator *generator,
                             const struct latput_field *field)
{
    if (latput_is_range(generator->source))
        return (struct range){generator->low, generator->high};
    if (latput_is_floating(field))
        return (struct range){-INFINITY, INFINITY};
    uint64_t most =
        field->kind == LATPUT_BOOL ? 1 : UINT64_MAX >> (64 - 8 * latput_min(field->size, 8));
    return field->kind == LATPUT_SIGNED ? (struct range){-1.0L - (most >> 1), most >> 1}
                                        : (struct range){0, most};
}

/* A range that starts at +0 leaves out -0, and the other way round. */
static bool holds(const struct latput_generator *generator, const struct latput_field *field,
                  const void *value)
{
    if (!latput_is_range(generator->source))
        return true;
    long double number = latput_field_number(field, value);
    if (number == 0 && latput_is_floating(field))
        return signbit(number) ? signbit(generator->low) && generator->high >= 0
                               : generator->low <= 0 && !signbit(generator->high);
    return number >= generator->low && number <= generator->high;
}

bool latput_allows(const struct latput_generator *generator, const void *value)
{
    const struct latput_source *source = generator->source;
    const struct latput_type *type = source->target.type;
    bool allows = source->draw > LATPUT_SEQUENCE;

    for (size_t i = 0; source->draw == LATPUT_CHOICE && !allows && i < source->count; i++)
        allows = memcmp(value, (const char *)source->values + i * type->size, type->size) == 0;
    for (size_t i = 0; allows && i < type->field_count; i++) {
        const struct latput_field *field = &type->fields[i];
        allows =
            field->is_overlay ||
            (holds(generator, field, value) &&
             (field->kind != LATPUT_BOOL || ((const unsigned char *)value)[field->offset] <= 1));
    }
    return allows;
}

/* Its low bits count. */
static uint64_t integer_edge(struct range range, uint64_t *random)
{
    const uint64_t low = (uint64_t)(__int128)range.low, high = (uint64_t)(__int128)range.high;
    const uint64_t largest = range.high > -range.low ? high : -low;
    const int bits = 64 - __builtin_clzll(largest | 1);
    const uint64_t power = (uint64_t)1 << below(random, bits), near = between(random, -1, 1);
    const uint64_t sized = power | (latput_random(random) & (power - 1));
    const uint64_t sign = range.low < 0 && (range.high <= 0 || below(random, 2)) ? UINT64_MAX : 1;

    switch (below(random, 11)) {
    case 0:
        return low + (below(random, 2) ? 0 : below(random, 3));
    case 1:
        return high - (below(random, 2) ? 0 : below(random, 3));
    case 2:
        return sign * below(random, 18);
    case 3:
    case 4:
        return sign * power + near;
    case 5:
        return sign * (sized & -(uint64_t)(8 << below(random, 4))) + near;
    case 6:
        return below(random, 2) ? low + sized : high - sized;
    case 7:
        /* A run of ones, or of zeros, for carries. */
        return ((power - 1) << below(random, bits)) ^ -(uint64_t)below(random, 2);
    case 8:
        /* Where the number of digits changes; or of a byte, one that text gives a meaning. */
        return bits <= 8 ? (uint64_t) "\n\n\n \t\r,\"\\/09AZaz"[below(random, 16)]
                         : sign * (uint64_t)powl(10, below(random, bits * 3 / 10 + 1)) + near;
    default:
        return sign * sized;
    }
}

/* From 1 up to 2, with BITS after the point. */
static long double mantissa(int bits, uint64_t *random)
{
    return 1 +
           (long double)(latput_random(random) & ~(UINT64_MAX >> latput_min(bits, 63))) * 0x1p-64L;
}

static long double special_real(const struct latput_format *format, uint64_t *random)
{
    const int kind = below(random, 8);
    const int exponents[] = {format->least_exponent - format->digits, format->least_exponent - 1, 0,
                             -1};

    if (kind < 4)
        return ldexpl(1, exponents[kind]);
    if (kind == 4)
        return ldexpl(2 - ldexpl(1, 1 - (int)latput_min(format->digits, 64)),
                      format->most_exponent - 1);
    return kind == 5 ? 0 : kind == 6 ? INFINITY : NAN;
}

static long double real_magnitude(const struct latput_format *format, struct range range,
                                  uint64_t *random)
{
    const long double large = fmaxl(-range.low, range.high), small = fmaxl(range.low, -range.high);
    const int digits = format->digits, least = format->least_exponent - digits;
    const int top = isinf(large) ? format->most_exponent - 1 : large > 0 ? ilogbl(large) : least;
    const int bottom = small > 0 ? ilogbl(small) : least;
    /* Most of what functions decide, they decide between the last place of 1 and 2^64. */
    const int middle =
        between(random, bottom > -digits - 4 ? bottom : -digits - 4, top < 64 ? top : 64);
    const long double whole = floorl(
        ldexpl(mantissa(digits, random), between(random, -1, below(random, 2) ? 11 : digits)));

    switch (below(random, 12)) {
    case 0:
    case 1:
        return special_real(format, random);
    case 2:
        return ldexpl(1, below(random, 2) ? middle : between(random, bottom, top));
    case 3:
        return whole + 0.5;
    case 4:
        return whole;
    case 5:
        /* Where range reductions change their minds. */
        return whole * (below(random, 2) ? M_PI_4 : M_LN2 / 2);
    case 6:
        return ldexpl(mantissa(digits, random), below(random, 2)
                                                    ? bottom + below(random, digits + 2)
                                                    : top - below(random, 3));
    case 7:
        return 1 + ldexpl(mantissa(digits, random) - 1.5, -below(random, digits));
    case 8:
        return ldexpl(mantissa(below(random, digits), random), middle);
    case 9:
        return ldexpl(mantissa(digits, random), between(random, bottom, top));
    default:
        return ldexpl(mantissa(digits, random),
                      below(random, 2) ? middle : between(random, -4, 11));
    }
}

static long double real_edge(const struct latput_format *format, struct range range,
                             uint64_t *random)
{
    long double number = real_magnitude(format, range, random);
    int exponent;

    if (signbit(range.low) && (range.high < 0 || below(random, 2)))
        number = -number;
    if (below(random, 16) == 0)
        number = below(random, 2) ? range.low : range.high;
    if (!isnormal(number) || below(random, 2))
        return number;
    /* Below a power of two, the neighbour is only half a step away. */
    frexpl(number, &exponent);
    exponent = exponent < format->least_exponent ? format->least_exponent : exponent;
    return number + ldexpl(between(random, -2, 2), exponent - format->digits - 1);
}

static void move_field(const struct latput_generator *generator, const struct latput_field *field,
                       unsigned char *value, uint64_t *random)
{
    const struct range range = range_of(generator, field);
    unsigned char drawn[sizeof(latput_binary128)], *place = value + field->offset;

    memcpy(drawn, place, field->size);
    for (int i = 0; i < TRIES; i++) {
        if (latput_is_floating(field)) {
            latput_field_set(field, value, real_edge(&latput_formats[field->kind], range, random));
        } else {
            const uint64_t halves[] = {
                integer_edge(range, random),
                field->size > 8 && below(random, 2) ? integer_edge(range, random) : 0};
            memcpy(place, halves, field->size);
        }
        if (holds(generator, field, value))
            return;
    }
    memcpy(place, drawn, field->size);
}

void latput_move_to_edges(const struct latput_generator *generator, void *value, uint64_t *random)
{
    const struct latput_type *type = generator->source->target.type;

    for (size_t i = 0; generator->source->draw > LATPUT_SEQUENCE && i < type->field_count; i++) {
        const struct latput_field *field = &type->fields[i];
        if (field->is_overlay || field->kind == LATPUT_BOOL || field->kind == LATPUT_POINTER)
            continue;
        /* Random bits may be a signaling NaN or no number at all, on which right code disagrees. */
        if (below(random, 5) > 0 ||
            (latput_is_floating(field) && !isnormal(latput_field_number(field, value))))
            move_field(generator, field, value, random);
    }
}

void latput_end_of_range(const struct latput_generator *generator, bool is_high, void *value)
{
    const struct latput_source *source = generator->source;
    const struct latput_type *type = source->target.type;

    if (source->draw <= LATPUT_SEQUENCE) {
        memcpy(value, (const char *)source->values + is_high * (source->count - 1) * type->size,
               type->size);
        return;
    }
    for (size_t i = 0; i < type->field_count; i++) {
        struct range range = range_of(generator, &type->fields[i]);
        if (!type->fields[i].is_overlay)
            latput_field_set(&type->fields[i], value, is_high ? range.high : range.low);
    }
}
