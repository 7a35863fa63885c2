/* What changed between two runs, and whether a gate lets it through. */
#pragma once

#include "report/model.h"
#include "report/page.h"

#include <jansson.h>

/* Fractions. NAN means no gate, and the default allowance for noise. */
struct diff_options {
    double fail_above, noise;
};

enum change_verdict {
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_UNKNOWN /* chained differently, or the larger figure is only an upper bound */
};
extern const char *const change_verdict_names[];

/* A figure in the diff's unit. */
struct estimate {
    double value, low, high;
    const struct figure *figure; /* NULL for a mean over inputs */
};

struct change {
    const struct result *result;
    const char *metric; /* a loop's key, or "mean" */
    struct estimate before, after;
    double ratio, low, high;
    enum change_verdict verdict;
    const char *chain_difference; /* how the two were chained, if differently */
    bool converged, inputs_differ;
    bool has_ratio;     /* false where a figure is about zero, or the chains differ */
    bool trips_gate;    /* surely above the limit */
    bool is_borderline; /* above the limit, but within noise of it */
    bool escapes_gate;  /* not surely comparable, and perhaps above the limit */
};

/* A result, or one of its figures, that only one run has. */
struct absence {
    const struct result *result;
    const char *metric, *reason; /* either may be NULL */
};

enum gate { GATE_NONE, GATE_PASSED, GATE_TRIPPED, GATE_INCOMPLETE };
extern const char *const gate_names[];

typedef struct diff {
    Pool *pool;
    const Run *before, *after;
    struct diff_options options;
    const char *unit;
    GArray *changes;       /* struct change */
    GArray *lost, *gained; /* struct absence */
    GPtrArray *warnings;   /* how the runs differ in other ways */
    double geometric_mean; /* of the ratios */
    size_t tripped, borderline, too_uncertain, chained_differently, unconverged;
    enum gate gate;
} Diff;

/* Fails if the runs have no unit in common. The diff borrows from them. */
Diff *diff_new(const Run *before, const Run *after, struct diff_options options, GError **error);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* Fills in CHANGE from its two estimates and its chain_difference. */
void diff_judge(struct change *change, struct diff_options options);

/* The gate's outcome in a sentence; NULL without a gate. */
const char *diff_describe_gate(const Diff *diff);

/* Unless SHOW_ALL, a long page leaves out what has not changed. */
Page *diff_layout(const Diff *diff, bool interactive, bool show_all);
json_t *diff_to_json(const Diff *diff);
