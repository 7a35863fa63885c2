/* Values of any C type, taken apart into numeric fields. */
#pragma once

#include "arch.h"
#include "worker/program.h"

#include <stdio.h>

enum field_kind {
    FIELD_INTEGER,
    FIELD_BOOL,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_LONG_DOUBLE,
    FIELD_BINARY128
};

struct field {
    enum field_kind kind;
    unsigned short offset, size;
    bool is_unsigned;
};

struct fields {
    struct field list[128];
    size_t count;
};

/* Padding is no field. */
void latput_fields_of(const struct latput_type *type, struct fields *fields);

static inline bool field_is_floating(const struct field *field)
{
    return field->kind >= FIELD_FLOAT;
}

void latput_field_set(const struct field *field, void *value, long double number);
latput_binary128 latput_field_get(const struct field *field, const void *value);

/* How far OTHER is from BASELINE, in units of the baseline's last place. Two NaNs are equal;
 * integers that differ are infinitely far apart. */
double latput_field_ulps(const struct field *field, const void *baseline, const void *other);

/* With enough digits to type it back in. */
void latput_value_print(FILE *stream, const struct latput_type *type, const void *value);
