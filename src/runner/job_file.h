/* A job file: all that a runner is to measure.
 *
 * It is an image of the structures below, and of all that they point to, for a little-endian LP64
 * machine, each on its alignment. A pointer is NULL, or else its place is in one of two lists:
 *   - a data pointer holds an offset in the file;
 *   - a link holds 1 + an index into `latput_links` of the job's program. */
#pragma once

#include "lib/counter/events.h"

#define LATPUT_JOB_MAGIC "latput job 1"

struct latput_settings {
    const char *head; /* JSON members of the document that need no measuring, without braces */
    double precision, timeout_seconds;
    double ratio_limit;            /* of a gate; or 0 */
    double max_seconds;            /* for each result */
    double max_seconds_with_waits; /* for a quiet core */
    uint64_t seed;
    int cpu; /* or LATPUT_ANY_CPU */
    enum latput_counter counter;
    bool keeps_raw_rounds;
    /* Generic and raw names need only the name. Others come encoded, or else with an encoder. */
    const struct latput_event *events;
    size_t event_count;
    latput_encoder *encoder;
};

struct latput_job {
    const char *name;
    const char *head;       /* JSON members of the result that need no measuring, without braces */
    const char *experiment; /* "function" or "snippet" */
    const void *parameters; /* a struct latput_EXPERIMENT_job */
    const char *program;    /* the runner that has its links; NULL for the running one */
    bool is_rival;          /* compared with the last job before it that is not one */
    bool is_stateless;      /* known to leave no trace, so it may share processes with others */
    const char *error;      /* why it could not be built; then only `name` and `head` count */
    bool error_is_bad_input;
};

struct latput_job_file {
    char magic[16];
    uint64_t bytes;
    /* The offset and length of each list. Both hold uint64_t offsets of pointers. */
    uint64_t data_pointers, data_pointer_count, links, link_count;
    struct latput_settings settings;
    const struct latput_job *jobs;
    size_t job_count;
};

/* A program with users' code defines the first two. One that measures on its own also has its job
 * file, writable and on a multiple of 64. */
extern void *const latput_links[] __attribute__((weak));
extern const uint64_t latput_link_count __attribute__((weak));
extern struct latput_job_file latput_embedded_jobs __attribute__((weak));
