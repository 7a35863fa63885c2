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

/* A number that may depend on the row: COMPUTE's, or else CONSTANT + FACTOR * the scalar MEMBER. */
struct latput_formula {
    double constant, factor;
    const struct latput_member *member; /* may be NULL */
    long double (*compute)(const void *row);
};

/* Values for a member of the row, a part of one ("p.x"), or a buffer's elements (offset 0). */
struct latput_source {
    enum latput_draw draw;
    struct latput_member target;
    const void *values; /* `count` of the target's type; for a range, two latput_binary128 */
    size_t count;
    const struct latput_formula *formulas; /* in place of `values`, where those need the row */
    bool formulas_vary;                    /* from row to row */
    bool is_default;                       /* the user has stated no values */
};

enum { LATPUT_MAX_FORMULAS = 16, LATPUT_AFTER_INIT = LATPUT_MAX_BUFFERS + 1 };

/* A value that is worked out for each call, untimed: by EVALUATE, or else from SOURCE. */
struct latput_expression {
    struct latput_source source;
    const struct latput_member *base; /* a pointer, from which the source counts bytes */
    void (*evaluate)(void *row);
    unsigned stage; /* it comes once that many buffers are in place, or LATPUT_AFTER_INIT */
    bool is_once;   /* for all calls */
};

enum latput_buffer_role { LATPUT_MAY_WRITE, LATPUT_IN, LATPUT_OUT, LATPUT_INOUT };

enum latput_shape_part {
    LATPUT_LENGTH, /* bytes of a buffer; elements of a string, or of a plane's row */
    LATPUT_ALIGN,  /* 0 if none was given */
    LATPUT_OFFSET,
    LATPUT_PAD,
    LATPUT_BEFORE,
    LATPUT_ROOM,
    LATPUT_STRIDE, /* 0 for rows that follow each other */
    LATPUT_BORDER,
    LATPUT_HEIGHT,
    LATPUT_SHAPE_PARTS
};

struct latput_buffer {
    unsigned member; /* that points to it: an argument or a variable */
    enum latput_buffer_role role;
    bool is_string, is_plane;
    bool is_state;   /* one object for all calls, filled once: state(), or --init names it */
    bool is_scratch; /* what calls leave in it is neither compared nor waited for */
    bool is_simple;  /* all parts of its shape from LATPUT_BEFORE on are zero */
    unsigned type_alignment;
    struct latput_formula shape[LATPUT_SHAPE_PARTS];
    struct latput_source fill;        /* its target has the buffer's name */
    const struct latput_member *text; /* points to its contents, in place of the fill */
};

/* Each call's output FROM (a buffer argument, or LATPUT_RESULT) is the next call's argument TO. */
struct latput_feed {
    unsigned from, to;
};

struct latput_inputs {
    const struct latput_source *sources; /* later ones overwrite earlier ones */
    size_t source_count;
    const struct latput_expression *expressions; /* each after all that it uses */
    size_t expression_count;
    unsigned lanes; /* if above 1, the sources fill vectors with that many rows at a time */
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

    uint64_t sizes;  /* the members that a buffer's length or height depends on, a bit for each */
    uint64_t hidden; /* those that messages leave out */
    uint64_t read_by_expressions; /* those whose contents may decide a number */
    uint64_t fixed;     /* those that set-up, expressions or the rest of a shape rely on */
    const char *unseen; /* a pointer to memory that calls may write, and that is no buffer */
    uint32_t chained;   /* the arguments that may wait for the call before, a bit for each */
    bool cold;

    void (*init)(const void *row), (*reset)(const void *row);
    void (*after)(const void *row, const void *result);
    bool after_uses_result;
    uint64_t reset_members; /* that --reset names, a bit for each */
    size_t reset_every;     /* calls; 0 if not given */

    const char *per_unit;                  /* NULL if there is no divisor */
    struct latput_formula per, per_factor; /* the divisor is their product */
};

static inline size_t latput_lanes(const struct latput_inputs *inputs)
{
    return inputs->lanes > 1 ? inputs->lanes : 1;
}
