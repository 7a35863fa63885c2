#include "worker/value.h"

#include "lib/base/base.h"

#include <float.h>
#include <math.h>

static const float float_pattern = -3;
static const double double_pattern = -3;
static const long double long_double_pattern = -3;
static const latput_binary128 binary128_pattern = -3;

static const struct format {
    const void *pattern;
    unsigned short size;
    int digits, least_exponent, decimals;
} formats[] = {
    [FIELD_FLOAT] = {&float_pattern, sizeof(float), FLT_MANT_DIG, FLT_MIN_EXP, 9},
    [FIELD_DOUBLE] = {&double_pattern, sizeof(double), DBL_MANT_DIG, DBL_MIN_EXP, 17},
    [FIELD_LONG_DOUBLE] = {&long_double_pattern, sizeof(long double), LDBL_MANT_DIG, LDBL_MIN_EXP,
                           21},
    [FIELD_BINARY128] = {&binary128_pattern, 16, 113, -16381, 21},
};

/* The field that starts at OFFSET; of size 0 for padding. */
static struct field field_at(const struct latput_type *type, unsigned short offset)
{
    const unsigned char *bytes = (const unsigned char *)type->pattern + offset;
    size_t left = type->size - offset;

    for (enum field_kind kind = FIELD_BINARY128; kind >= FIELD_FLOAT; kind--) {
        unsigned short size = formats[kind].size;
        if (offset % size == 0 && size <= left && memcmp(bytes, formats[kind].pattern, size) == 0)
            return (struct field){kind, offset, size, false};
    }
    struct field field = {bytes[0] == 1 ? FIELD_BOOL : FIELD_INTEGER, offset, bytes[0] != 0,
                          type->is_unsigned || type->is_pointer};
    while (bytes[0] == (unsigned char)-3 && field.size < left && bytes[field.size] == 0xff)
        field.size++;
    return field;
}

void latput_fields_of(const struct latput_type *type, struct fields *fields)
{
    fields->count = 0;
    for (size_t offset = 0; offset < type->size;) {
        struct field field = field_at(type, offset);
        if (field.size > 0)
            fields->list[fields->count++] = field;
        offset += latput_max(field.size, 1);
    }
}

void latput_field_set(const struct field *field, void *value, long double number)
{
    void *place = (char *)value + field->offset;

    switch (field->kind) {
    case FIELD_FLOAT:
        memcpy(place, &(float){(float)number}, sizeof(float));
        break;
    case FIELD_DOUBLE:
        memcpy(place, &(double){(double)number}, sizeof(double));
        break;
    case FIELD_LONG_DOUBLE:
        memcpy(place, &number, sizeof number);
        break;
    case FIELD_BINARY128:
        memcpy(place, &(latput_binary128){number}, sizeof(latput_binary128));
        break;
    case FIELD_BOOL:
        *(bool *)place = number != 0;
        break;
    case FIELD_INTEGER: {
        __int128 whole = fabsl(number) < 0x1p63L ? (int64_t)number : (__int128)number;
        memcpy(place, &whole, field->size);
    }
    }
}

latput_binary128 latput_field_get(const struct field *field, const void *value)
{
    union {
        float as_float;
        double as_double;
        long double as_long_double;
        latput_binary128 as_binary128;
        unsigned __int128 whole;
    } copy = {.whole = 0};
    unsigned unused_bits = 128 - 8 * field->size;

    memcpy(&copy, (const char *)value + field->offset, field->size);
    switch (field->kind) {
    case FIELD_FLOAT:
        return copy.as_float;
    case FIELD_DOUBLE:
        return copy.as_double;
    case FIELD_LONG_DOUBLE:
        return copy.as_long_double;
    case FIELD_BINARY128:
        return copy.as_binary128;
    default:
        return field->is_unsigned
                   ? (latput_binary128)copy.whole
                   : (latput_binary128)((__int128)(copy.whole << unused_bits) >> unused_bits);
    }
}

double latput_field_ulps(const struct field *field, const void *baseline, const void *other)
{
    if (memcmp((const char *)baseline + field->offset, (const char *)other + field->offset,
               field->size) == 0)
        return 0;
    if (!field_is_floating(field))
        return INFINITY;

    latput_binary128 want = latput_field_get(field, baseline), got = latput_field_get(field, other);
    if (want == got || (__builtin_isnan(want) && __builtin_isnan(got)))
        return 0;
    long double distance = fabsl((long double)(got - want));
    if (!isfinite(distance))
        return INFINITY;
    const struct format *format = &formats[field->kind];
    int exponent = format->least_exponent;
    if (want != 0)
        frexpl((long double)want, &exponent);
    exponent = exponent < format->least_exponent ? format->least_exponent : exponent;
    return (double)ldexpl(distance, format->digits - exponent);
}

void latput_value_print(FILE *stream, const struct latput_type *type, const void *value)
{
    struct fields fields;

    latput_fields_of(type, &fields);
    for (size_t i = 0; i < fields.count; i++) {
        const struct field *field = &fields.list[i];
        long double number = (long double)latput_field_get(field, value);
        fputs(i > 0 ? ", " : fields.count > 1 ? "{" : "", stream);
        if (type->is_pointer)
            fprintf(stream, "%#llx", (unsigned long long)number);
        else if (field_is_floating(field))
            fprintf(stream, "%.*Lg", formats[field->kind].decimals, number);
        else
            fprintf(stream, "%.0Lf", number);
    }
    fputs(fields.count > 1 ? "}" : "", stream);
}
