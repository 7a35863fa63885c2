/* Result documents, checked and compact: ten large ones as JSON trees would fill 400 MB.
 * A number that a document lacks is NAN, and a string NULL. All strings are printable. */
#pragma once

#include "report/pool.h"

#include <stdbool.h>

enum { RESULT_FORMAT = 1 };

enum loop { LATENCY, THROUGHPUT, LOOPS };
extern const char *const loop_keys[LOOPS];   /* as in JSON */
extern const char *const loop_titles[LOOPS]; /* as in tables */

struct fact {
    const char *label, *text;
};

/* An event's count, or a parameter; NUMBER is NAN for a parameter such as "0..10". */
struct value {
    const char *name, *text;
    double number;
};

/* How a latency's calls wait for each other. Files from 0.1.0 do not say. */
enum chain { CHAIN_UNSTATED, CHAIN_REAL, CHAIN_LINK };

struct figure {
    double cycles, low, high, ns;
    double systematic_cycles, cycles_per_unit, ipc, rounds, mode_cycles[2];
    const char *name; /* of a latency path */
    const char *cause, *link;
    enum chain chain;
    struct value *events;
    size_t event_count;
    bool converged, at_floor, not_chained, kernel_time, round_trip;
};

/* Any other measured quantity. */
struct metric {
    const char *name, *unit;
    double estimate, low, high;
};

struct ratio {
    double value, low, high;
    const char *verdict;
};

struct per_input {
    double min_cycles, mean_cycles, max_cycles, min_ns, mean_ns, max_ns;
    const char *fastest, *slowest;
};

struct operand_range {
    const char *operands;
    struct figure *figures[LOOPS];
};

struct check {
    double inputs, max_ulps;
    const char *worst_input;
    bool is_skipped, is_exhaustive;
};

enum kind { KIND_FUNCTION, KIND_INSTRUCTION, KIND_SNIPPET, KINDS };

struct result {
    const char *name, *variant; /* never NULL */
    const char *group, *workload;
    enum kind kind;
    struct value *parameters; /* sorted by name */
    size_t parameter_count;
    const char *parameters_text; /* "align=0, n=64" or "" */

    struct figure *figures[LOOPS];
    const char *reasons[LOOPS]; /* why a figure is NULL */
    struct figure *paths;
    size_t path_count;
    struct operand_range *ranges;
    size_t range_count;
    struct metric *metrics;
    size_t metric_count;
    struct per_input *per_input;
    const char *unit;
    double unit_count, calls_per_second[LOOPS], calls, floor_cycles, measuring_seconds;

    const char *inputs;     /* for people */
    const char *inputs_key; /* equal where the inputs are, wherever their file lies */
    const char *feed;       /* "z:x": the outputs that are the next call's inputs */
    const char *resolved, *call;
    const char *error, *skipped, *warnings, *notes;
    const char *failure; /* lines that show a failed check, and how to repeat it */
    double lanes;

    const char *baseline;
    struct ratio *versus[LOOPS];
    struct check *check;

    const char *commit;  /* that its code is from */
    const char *build;   /* its compiler and flags */
    const char *listing; /* of an expression's instructions */
    const char *gate,
        *old_code;        /* in a suite: the gate's verdict; what was amiss with its old self */
    const char *borrowed; /* files of the work tree that its revision lacks */
    double gate_attempts;
};

/* The revision that a suite was run beside. */
struct against {
    const char *revision, *commit, *removed;
    double fail_above;
};

struct published_figure {
    const char *name, *loop, *published, *source;
    double measured_cycles;
    bool agrees;
};

struct validation {
    const char *reference, *sheet, *credit;
    struct published_figure *figures;
    size_t figure_count;
    struct fact *skipped; /* source row and reason */
    size_t skipped_count;
    double skipped_figures;
};

/* One result document. */
struct run {
    Pool *pool;
    const char *file; /* NULL if it has just been measured */
    const char *command, *label, *date;
    const char *timing_type; /* only of a bench.out of glibc's */
    const char *cpu, *core, *counter, *timer, *libc, *compiler;
    double ghz, confidence, precision;
    bool interrupted;
    GArray *facts; /* struct fact: all that is known of the machine and the settings */
    struct result *results;
    size_t result_count;
    struct validation *validation;
    struct against *against;
};

typedef struct run Run;
Run *run_new(const char *file);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* An empty array that owns the runs added to it. */
GPtrArray *runs_new(void);

bool run_is(const Run *run, const char *command);
bool run_compares(const Run *run);
bool run_has_figures(const Run *run);

/* "AMD EPYC (zen3)". */
const char *run_cpu_title(Pool *pool, const Run *run);

/* "memcpy aligned n=64": what tells this result from others. */
const char *result_title(Pool *pool, const struct result *result);

/* Whether both have a latency, and the two measure different things. */
bool results_chained_differently(const struct result *one, const struct result *other);

bool figure_is_upper_bound(const struct figure *figure);

/* The longer arm of the interval. */
double figure_half_width(const struct figure *figure);
