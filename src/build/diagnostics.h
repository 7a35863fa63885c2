/* Compilers' messages about generated code, retold in terms of the user's own text. */
#pragma once

#include "workload/syntax.h"

/* Of text that the user has no part in. */
#define OUR_ORIGIN ((Origin){"<latput>", 1})

/* Adds to SOURCE, after a line marker that makes messages about it point at ORIGIN. */
void diagnostics_append(GString *source, Origin origin, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

typedef struct {
    const char *name; /* interned */
    gboolean is_called;
} Undeclared;

/* Of Undeclared: each name that OUTPUT says has no declaration. */
GArray *diagnostics_undeclared(const char *output);

/* The first few errors in OUTPUT, with no path in FOLDER. All of OUTPUT if it has none of a known
 * shape. */
char *diagnostics_summarize(const char *output, const char *folder);
