/* Puts names to the numbers in a runner's reports of crashes. */
#pragma once

#include <jansson.h>

/* Completes each result's "crash" and "error". FOLDER is the temporary one, which must still hold
 * the programs, and which no result names afterwards. */
void crash_explain_all(json_t *document, const char *folder);
