/* Users' text: files and numbers as people save and type them. */
#pragma once

#include <glib.h>
#include <jansson.h>

enum { TEXT_FILE_LIMIT_MIB = 256 };

/* PATH as valid UTF-8 with "\n" line ends and no byte-order mark. Pipes work too; an output of
 * the command does not. */
char *text_read_file(const char *path, GError **error);

/* A copy of a short text, such as a name or a path, that lasts as long as the program. Equal texts
 * share one, and NULL stays NULL. Not for threads. */
const char *text_intern(const char *text);
const char *text_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Both are interned: PATH from the root, and the first group of PATTERN in TEXT's lines, or NULL.
 */
const char *text_absolute_path(const char *path);
const char *text_capture(const char *pattern, const char *text);

/* A JSON string of any bytes, such as a file's name. */
json_t *text_to_json(const char *text);

/* "3%" as 0.03. A number with no percent sign is ambiguous, and an error that names OPTION. */
gboolean text_to_fraction(const char *option, const char *text, double *fraction, GError **error);

/* Whether all of TEXT is one finite number, in C's spelling whatever the locale. */
gboolean text_to_number(const char *text, double *number);

/* "; did you mean a, b or c?" from the NULL-terminated NAMES, or "" if none is near TEXT. */
char *text_suggest(const char *text, const char *const *names);
