/* Just enough of C's syntax to cut users' text into pieces. The compiler reads the pieces. */
#pragma once

#include <glib.h>

/* Where a piece of text came from: a file, or an option such as "--arg x". */
typedef struct {
    const char *file; /* lasts as long as the program */
    guint line;       /* 0 for an option */
} Origin;

Origin origin_new(const char *file, guint line);

/* As "--arg 'x=1'". */
Origin origin_of_option(const char *option, const char *value);

/* A header, a source file or a statement, and where it was named. */
typedef struct {
    const char *text; /* interned, or an option's own; NULL if there is none */
    Origin origin;
} Phrase;

/* Sets ERROR to "FILE:LINE: ..." as bad input, and returns FALSE. */
gboolean origin_error(Origin origin, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The first of the punctuation CHARACTERS outside all brackets and quotes, or TEXT's end. NULL if
 * brackets or quotes before it do not match. */
const char *syntax_find(const char *text, const char *characters);

/* The trimmed pieces between such SEPARATORs; none for blank text. NULL as above. */
char **syntax_split(const char *text, char separator);

/* The length of the identifier that TEXT starts with. */
size_t syntax_identifier_length(const char *text);
gboolean syntax_is_identifier(const char *text);

/* Whether the identifier NAME occurs in TEXT, which may be NULL, other than as a member or a tag.
 * The second also leaves out what sizeof is given, whose value is not needed. */
gboolean syntax_mentions(const char *text, const char *name);
gboolean syntax_uses(const char *text, const char *name);

/* TEXT with 4K, 1M and 2G as the numbers that they stand for, in powers of 1024. Interned. */
const char *syntax_expand_units(const char *text);

/* Whether TEXT starts with a spreadsheet's error, such as #DIV/0!, which would pass for a comment.
 */
gboolean syntax_is_cell_error(const char *text);

/* Interned. */
const char *syntax_trimmed(const char *start, const char *end);
