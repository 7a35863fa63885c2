/* Turns values as the user wrote them into arrays of their type. */
#pragma once

#include "build/unit.h"

/* C expressions: TEXTS, or else a column of ROWS. Those must last as long as the unit. */
typedef struct {
    char *const *texts;
    const GArray *rows;
    guint column, count;
    Origin origin;
    const char *name;  /* of what they are for */
    gboolean may_vary; /* and then count as zero */
} Cells;

/* Literals are read here; if there is anything else, the shim gets all the cells, as values of the
 * C type DECLARED. ARRAY is then complete only after values_finish. Refuses what does not fit TYPE.
 */
gboolean values_convert(Unit *unit, const Cells *cells, const struct latput_type *type,
                        const char *declared, const void **array, GError **error);

/* For one cell, which is a number: if the compiler finds it to be no constant, EXPRESSION gets the
 * shim's function SYMBOL in place of values. */
gboolean values_convert_if_constant(Unit *unit, const Cells *cells,
                                    struct latput_expression *expression, const char *symbol,
                                    GError **error);

/* Reads the rest from the compiled shim. */
gboolean values_finish(Unit *unit, GError **error);

/* For an element of the unit's `conversions`. */
void values_free_conversion(gpointer conversion);

/* The line of each of ROWS. */
const guint32 *values_lines(Unit *unit, const GArray *rows);
