/* Loading result documents. Errors name the file, the line or JSON path, and the cause. */
#pragma once

#include "report/model.h"
#include "report/node.h"

/* TEXT as a JSON object. NAME is for errors. */
json_t *load_json(const char *name, const char *text, GError **error);

/* Checks DOCUMENT and appends its run, or a collection's runs, to RUNS. FILE may be NULL. */
gboolean load_document(GPtrArray *runs, const char *file, json_t *document, GError **error);

/* The one run in TEXT, which may be a bench.out of glibc's. */
Run *load_run(const char *file, const char *text, GError **error);

/* Loads the NULL-terminated PATHS, several at a time, and appends their runs in order. Their texts
 * go to TEXTS, unless that is NULL. No other thread may use Jansson meanwhile. */
gboolean load_files(GPtrArray *runs, char **paths, GPtrArray *texts, GError **error);
