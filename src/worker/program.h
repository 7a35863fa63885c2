/* What a worker is to measure: the tables that the command writes as C, and the runtime reads.
 * Every harness includes this, so it includes next to nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct latput_type {
    size_t size;
    bool is_pointer, is_unsigned;
    const void *pattern; /* a value with -3 in every field, from which value.c reads the layout */
};

/* A row is a struct of all arguments of one call. Sweep variables follow them. */
struct latput_argument {
    const char *name;
    size_t offset;
    struct latput_type type;
};

enum latput_draw {
    LATPUT_DEFAULT,
    LATPUT_CHOICE,   /* a constant is a choice of one */
    LATPUT_SEQUENCE, /* the values in order */
    LATPUT_UNIFORM,
    LATPUT_LOGUNIFORM,
    LATPUT_BITS,
};

/* Values for an argument, a member of one, or a buffer's elements. */
struct latput_source {
    enum latput_draw draw;
    struct latput_argument field;
    const void *values;
    size_t count;
    long double low, high;
};

struct latput_shape {
    long long length, align, offset, pad; /* length: bytes of a buffer, elements of a string */
};

enum latput_buffer_role { LATPUT_MAY_WRITE, LATPUT_IN, LATPUT_OUT, LATPUT_INOUT };

struct latput_buffer {
    unsigned argument;
    bool is_string;
    bool is_kept; /* --init fills it, so there is one, and it is never filled again */
    enum latput_buffer_role role;
    void (*shape)(const void *row, struct latput_shape *shape); /* align 0: none was given */
    struct latput_source fill;
};

struct latput_signature {
    const struct latput_argument *arguments;
    size_t argument_count, row_size, row_alignment;
    struct latput_type result; /* size 0: there is none, or it does not count */
    bool only_sign_counts;
    size_t (*caller)(void (*target)(void), const void *row, void *result);
    void (*init)(const void *row), (*reset)(const void *row);
    bool reset_uses_arguments;
};

struct latput_inputs {
    const void *rows; /* listed in a file; sources then overwrite their fields */
    size_t row_count, line_offset;
    const char *file;
    bool is_trace;
    const struct latput_source *sources;
    size_t source_count;
    const struct latput_buffer *buffers;
    size_t buffer_count;
    unsigned chained; /* the arguments that wait for the result before, a bit for each */
    const char *per_unit;
    double (*per)(const void *row);
    const char *description; /* JSON members, of all that have no default */
};

struct latput_assembly_loop {
    void (*run)(size_t iterations, void *scratch);
    size_t instances;
};

struct latput_assembly_figure {
    int role; /* enum latput_role */
    const char *name;
    bool round_trip;
    struct latput_assembly_loop loop, helper, bare;
};

typedef void latput_code_address(void);

/* NULL on failure, with the cause in dlerror(). */
latput_code_address *latput_load(const char *library, const char *symbol);

struct latput_job {
    const char *name;
    const char *head; /* JSON members of the result that need no measuring */

    const struct latput_signature *signature; /* a function has these three */
    const struct latput_inputs *inputs;
    latput_code_address *(*find)(void);
    bool is_rival; /* compared with the last job before it that is not one */

    const struct latput_assembly_figure *figures; /* an instruction or a snippet has these */
    size_t figure_count;
    bool may_be_unsupported;
};

struct latput_event;
struct latput_error;
bool latput_pfm_encode(const char *name, struct latput_event *event, struct latput_error *error);

#ifdef __clang__
#define LATPUT_COMPILER "clang " __clang_version__
#else
#define LATPUT_COMPILER "gcc " __VERSION__
#endif

struct latput_settings {
    const char *head; /* JSON members of the document that need no measuring */
    double precision, max_seconds, max_seconds_with_waits, timeout_seconds, tolerance_ulps;
    unsigned long long seed;
    int cpu, counter;
    bool cold;
    const char *const *events;
    bool (*encoder)(const char *name, struct latput_event *event, struct latput_error *error);
};

struct latput_suite {
    const struct latput_settings *settings;
    const struct latput_job *jobs;
    size_t job_count;
    size_t batch; /* jobs that share the processes of their rounds */
};

/* Ends a harness that has defined latput_settings and latput_jobs. The linker gathers the suites
 * of a program in order. The padding puts the user's code, which comes next, on a cache line. */
#define LATPUT_SUITE(JOB_COUNT, BATCH)                                                         \
    static const struct latput_suite latput_suite = {&latput_settings, latput_jobs, JOB_COUNT, \
                                                     BATCH};                                   \
    static const struct latput_suite *latput_suite_entry                                       \
        __attribute__((used, section("latput_suites"))) = &latput_suite;                       \
    __asm__(".pushsection .text.latput_padding, \"ax\"; .p2align 6; .zero 64; .popsection")
