/* The numbers in a file(PATH): one on each line, or all on one. */
#pragma once

#include <glib.h>

/* As C constants. */
char **values_file_parse(char *text, const char *path, GError **error);
char **values_file_read(const char *path, GError **error);
