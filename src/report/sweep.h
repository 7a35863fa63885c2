/* Results that differ only in one parameter. */
#pragma once

#include "report/model.h"

struct sweep_entry {
    const struct result *result;
    const char *curve;         /* the implementation or source that it belongs to */
    const struct value *value; /* of the swept parameter */
    double order;              /* the value, or else its rank in order of appearance */
};

struct sweep {
    const char *title;
    GArray *entries; /* struct sweep_entry, by order */
};

/* Collects results with sweep_add, then gives its sweeps of at least two values. */
typedef struct sweep_finder SweepFinder;
SweepFinder *sweep_finder_new(Pool *pool);
void sweep_finder_free(SweepFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepFinder, sweep_finder_free)

/* Results with the same SUBJECT, variant and other parameters make one sweep. */
void sweep_add(SweepFinder *finder, const char *subject, const char *curve,
               const struct result *result);

/* An array of struct sweep that FINDER owns. */
const GPtrArray *sweep_find(SweepFinder *finder);
