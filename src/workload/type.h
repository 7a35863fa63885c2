/* C types as the command knows them, and the table of those that need no compiler. */
#pragma once

#include "lib/type/value.h"

#include <glib.h>

typedef struct {
    struct latput_type layout;
    gsize offset; /* of a part such as "p.x", in its argument */

    /* Of a pointer. */
    struct latput_type pointee; /* of size 0 if it is no value that could be passed */
    struct latput_type element; /* the numbers or vectors that it leads to; else bytes */
    gsize pointee_bytes;        /* 0 for void, a function or an incomplete type */
    gboolean points_to_const;
} Type;

/* COUNT of the scalar PART as one value: a vector, or a complex number. */
struct latput_type type_repeat(const struct latput_type *part, unsigned count,
                               enum latput_form form);

/* A pointer to TARGET, which may be NULL, with TARGET as its element if that is arithmetic. */
Type type_pointer_to(const struct latput_type *target, gboolean is_const);

/* A lone integer or floating-point number. */
gboolean type_is_number(const struct latput_type *type);

gboolean type_equal(const struct latput_type *a, const struct latput_type *b);

/* C's default argument promotions. */
void type_promote(struct latput_type *type);

/* The values that TYPE gets if the user gives none, as --arg would spell them. */
const char *type_default_values(const struct latput_type *type);

/* Whether TEXT names one of this machine's standard types, or a pointer to one. */
gboolean type_find_standard(const char *text, Type *type);

/* The compiler flags that the vector types in TEXT need on ARCHITECTURE. */
char **type_vector_flags(const char *text, const char *architecture);
