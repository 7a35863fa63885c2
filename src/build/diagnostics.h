/* Compilers' messages about generated code, retold in terms of the user's own text. */
#pragma once

#include "workload/syntax.h"

/* A line marker that makes messages about what follows point at ORIGIN. */
void diagnostics_mark(GString *source, Origin origin);

/* The same for text that the user has no part in. */
void diagnostics_mark_ours(GString *source);

/* The first few errors in OUTPUT, with no path in FOLDER. All of OUTPUT if it has none of a known
 * shape. */
char *diagnostics_summarize(const char *output, const char *folder);
