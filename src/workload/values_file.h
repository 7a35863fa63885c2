/* The numbers in a file(PATH), one on each line or all on one; and the strings of lines(PATH). */
#pragma once

#include <glib.h>

enum { MAX_ROWS = 4000000 };

/* COUNT C constants, and NULL. Free only the array: they are in TEXT, which this cuts up. */
char **values_file_parse(char *text, const char *path, guint *count, GError **error);

/* The same for lines(PATH): every line that is not empty. NUMBERS receives their numbers. */
char **values_file_lines(char *text, const char *path, GArray **numbers, GError **error);
