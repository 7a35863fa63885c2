/* Completes the results of failed checks with what only the command knows. */
#pragma once

#include <jansson.h>

/* Adds each failure's advice to its error, and the command that repeats it, from the words that
 * followed "latput", unless those are NULL. */
void repeat_add_commands(json_t *document, char *const *words);
