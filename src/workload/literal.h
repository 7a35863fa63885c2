/* The C constants that need no compiler, read as a compiler would read them. */
#pragma once

#include "workload/type.h"

typedef struct {
    latput_binary128 value;
    gboolean overflows;       /* its own type */
    gboolean is_bit_pattern;  /* unsigned or not decimal, so it may set a signed type's top bit */
    gboolean has_long_double; /* so it was rounded to this machine's format */
    guint signaling_bytes;    /* the size of a signaling NaN's type; else 0 */
} Literal;

/* A number or a character, with signs, or a shift of two integers, in the LENGTH bytes at TEXT.
 * FALSE for all else, which may still be C. */
gboolean literal_parse(const char *text, size_t length, Literal *literal);

/* Whether FIELD can hold it. Reals may round, and an unsigned type takes small negative numbers. */
gboolean literal_fits(const Literal *literal, const struct latput_field *field);

/* Converts it to FIELD of VALUE. FALSE where only a compiler knows the outcome. */
gboolean literal_store(const Literal *literal, const struct latput_field *field, void *value);

/* The bytes of one plain string literal, without the final zero; NULL for all else. */
GString *literal_parse_string(const char *text, size_t length);
