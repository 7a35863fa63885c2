/* What a function is called with: plain data, as a job file holds it. */
#pragma once

#include "lib/type/signature.h"

enum { LATPUT_MAX_BUFFERS = 8, LATPUT_MAX_FEEDS = 4 };

enum latput_draw {
    LATPUT_CHOICE,   /* one of the values; a constant is a choice of one */
    LATPUT_SEQUENCE, /* a column of listed rows, or a buffer's elements in turn */
    LATPUT_UNIFORM,
    LATPUT_LOGUNIFORM,
    LATPUT_BITS,
};

/* Values for a member of the row, a part of one ("p.x"), or a buffer's elements (offset 0). */
struct latput_source {
    enum latput_draw draw;
    struct latput_member target;
    const void *values; /* `count` of the target's type; for a range, two latput_binary128 */
    size_t count;
};

/* A number that may depend on the row: COMPUTE's, or else CONSTANT + FACTOR * the scalar MEMBER. */
struct latput_formula {
    double constant, factor;
    const struct latput_member *member; /* may be NULL */
    double (*compute)(const void *row);
};

enum latput_buffer_role { LATPUT_MAY_WRITE, LATPUT_IN, LATPUT_OUT, LATPUT_INOUT };

struct latput_buffer {
    unsigned argument;
    enum latput_buffer_role role;
    bool is_string;
    bool is_state; /* one object for all calls, filled once: state(), or --init names it */
    struct latput_formula length;             /* bytes of a buffer, elements of a string */
    struct latput_formula align, offset, pad; /* an alignment of 0: none was given */
    struct latput_source fill;                /* its target has the buffer's name */
};

/* Each call's output FROM (a buffer argument, or LATPUT_RESULT) is the next call's argument TO. */
struct latput_feed {
    unsigned from, to;
};

struct latput_inputs {
    const struct latput_source *sources; /* later ones overwrite earlier ones */
    size_t source_count;
    const struct latput_buffer *buffers;
    size_t buffer_count;
    const struct latput_feed *feeds;
    size_t feed_count;

    /* Where an inputs file lists the rows: the line of each of `line_count`. */
    const char *file;
    const uint32_t *lines;
    size_t line_count;
    bool is_trace; /* the sequences keep their order */

    /* Memory of each listed row that its arguments point into, and that is to be in cache. */
    const char *row_memory;
    size_t row_memory_stride, row_memory_bytes;

    uint32_t chained; /* the arguments that may wait for the call before, a bit for each */
    bool cold;

    void (*init)(const void *row), (*reset)(const void *row);
    uint32_t reset_arguments; /* that --reset names, a bit for each */
    size_t reset_every;       /* calls; 0 if not given */

    const char *per_unit; /* NULL if there is no divisor */
    struct latput_formula per;
};
