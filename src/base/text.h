/* Users' text: files and numbers as people save and type them. */
#pragma once

#include <glib.h>
#include <jansson.h>

enum { TEXT_FILE_LIMIT_MIB = 256 };

/* PATH as valid UTF-8 with "\n" line ends and no byte-order mark. Pipes work too; an output of
 * the command does not. */
char *text_read_file(const char *path, GError **error);

/* A JSON string of any bytes, such as a file's name. */
json_t *text_to_json(const char *text);

/* "3%" as 0.03. A number with no percent sign is ambiguous, and an error that names OPTION. */
gboolean text_to_fraction(const char *option, const char *text, double *fraction, GError **error);

/* Whether all of TEXT is one finite number, in C's spelling whatever the locale. */
gboolean text_to_number(const char *text, double *number);

/* "; did you mean a, b or c?" from the NULL-terminated NAMES, or "" if none is near TEXT. */
char *text_suggest(const char *text, const char *const *names);
