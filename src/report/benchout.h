/* glibc's bench.out. */
#pragma once

#include "report/model.h"

#include <jansson.h>

/* The "timing_type" of the files that we write. */
#define BENCHOUT_TIMING_TYPE "nanoseconds"

/* RESULT's function and variant, in the characters that glibc's schema allows. */
const char *benchout_function(Pool *pool, const struct result *result);
const char *benchout_variant(Pool *pool, const struct result *result);

bool benchout_is(const json_t *document);

/* A run with a timing type. Its times are in the figures' and the per-input "ns", whatever their
 * unit is; it has no cycles. */
Run *benchout_read(const char *file, json_t *document, GError **error);
