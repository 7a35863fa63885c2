/* Where output goes: standard output if PATH is NULL or "-", else a file, device or pipe. */
#pragma once

#include <glib.h>

gboolean destination_check(const char *path, GError **error);

/* A regular file is replaced whole or not at all, keeping its mode and any symbolic link to it. */
gboolean destination_write(const char *path, const GString *text, GError **error);

/* Whether writing would replace a regular file that holds something. */
gboolean destination_has_contents(const char *path);

gboolean destination_takes_colour(const char *path);
