/* Results matched across runs: a row for each thing measured, a column for each source. */
#pragma once

#include "report/model.h"

/* The runs of one CPU, library and label. Runs that measure the same thing never share one. */
struct source {
    const char *title;
    GPtrArray *runs;
};

struct grid_row {
    const struct result *first;     /* the leftmost of them */
    const struct result *results[]; /* by source; NULL where it has none */
};

typedef struct grid {
    Pool *pool;
    struct source *sources;
    size_t source_count;
    GPtrArray *rows; /* struct grid_row, in order of appearance */
} Grid;

Grid *grid_new(const GPtrArray *runs);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Whether all runs are validations, which list their measurements themselves. */
bool grid_only_validates(const Grid *grid);

/* What matches RESULT with its like in other runs. SEEN, which counts the keys of one run, tells
 * repeats apart: the second matches the second. */
const char *grid_key(Pool *pool, GHashTable *seen, const struct result *result);
