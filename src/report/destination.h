/* Where output goes: standard output if PATH is NULL or "-", else a file, device or pipe. */
#pragma once

#include <glib.h>

gboolean destination_check(const char *path, GError **error);

/* A regular file is replaced whole or not at all, keeping its mode and any symbolic link to it.
 * Unless BACKUP is NULL, one that holds something moves to an unused name, which is given there. */
gboolean destination_write(const char *path, const GString *text, char **backup, GError **error);

gboolean destination_takes_colour(const char *path);
