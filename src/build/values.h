/* Turns values as the user wrote them into arrays of their type. */
#pragma once

#include "build/job_file.h"
#include "build/shim.h"

/* C expressions: TEXTS, or else a column of ROWS. */
typedef struct {
    char *const *texts;
    const GArray *rows;
    guint column, count;
    Origin origin;
    const char *name; /* of what they are for */
} Cells;

typedef struct {
    const Unit *unit;
    JobFile *file;
    Shim *shim;
    GHashTable *columns; /* long ones, which the points of a sweep share */
} Values;

Values values_new(const Unit *unit, JobFile *file);
void values_clear(Values *values);

/* Literals are read here; if there is anything else, the shim gets all the cells, as values of the
 * C type DECLARED. ARRAY is then NULL until the shim is loaded. Refuses what does not fit TYPE. */
gboolean values_convert(Values *values, const Cells *cells, const struct latput_type *type,
                        const char *declared, const void **array, GError **error);

/* The line of each of ROWS. */
const guint32 *values_lines(Values *values, const GArray *rows);
