/* Values of any C type, field by field. */
#pragma once

#include "abi.h"

#include <stdio.h>

/* For each floating-point kind, as <float.h> counts; and the decimals that tell all values apart.
 */
extern const struct latput_format {
    int digits, least_exponent, most_exponent, decimals;
} latput_formats[];

struct latput_type latput_scalar_type(enum latput_kind kind, unsigned size);

/* VALUE is the whole value that FIELD is part of. An integer takes NUMBER's low bits. */
void latput_field_set(const struct latput_field *field, void *value, latput_binary128 number);
latput_binary128 latput_field_get(const struct latput_field *field, const void *value);

/* The same, several times as quickly, but a field of 16 bytes may be rounded. */
long double latput_field_number(const struct latput_field *field, const void *value);

/* Whether NUMBER is exact in an integer field, or stays finite in a floating-point one. */
bool latput_field_holds(const struct latput_field *field, latput_binary128 number);

/* How far OTHER is from BASELINE, in units of the baseline's last place. Two NaNs are equal;
 * integers that differ are infinitely far apart, as are zeros of both signs. */
double latput_field_ulps(const struct latput_field *field, const void *baseline, const void *other);

static inline bool latput_is_pointer(const struct latput_type *type)
{
    return type->form == LATPUT_SCALAR && type->size > 0 && type->fields->kind == LATPUT_POINTER;
}

/* With enough digits to type it back in. */
void latput_value_print(FILE *stream, const struct latput_type *type, const void *value);
