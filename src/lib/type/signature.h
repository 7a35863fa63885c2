/* A function's type, and the row that holds the arguments of one call. */
#pragma once

#include "abi.h"

enum { LATPUT_MAX_ARGUMENTS = 24, LATPUT_MAX_ROW_BYTES = 4096 };

struct latput_member {
    const char *name;
    size_t offset;
    const struct latput_type *type;
};

/* Each member starts on a multiple of 8 and of its alignment, and has whole words to itself.
 * `row_bytes` is a multiple of all those alignments. */
struct latput_signature {
    const struct latput_member *members; /* the arguments in order, then the variables */
    size_t argument_count, member_count, row_bytes;
    const struct latput_type *result;         /* of size 0 for void */
    bool result_is_ignored;                   /* neither waited for nor compared */
    const struct latput_type *result_pointee; /* NULL if that is unknown */
    bool result_is_string;
    bool only_sign_counts;
    bool is_variadic;
};
