/* Where output goes: standard output if PATH is NULL or "-", else a file, device or pipe. */
#pragma once

#include <glib.h>

gboolean destination_check(const char *path, GError **error);

/* A regular file is replaced whole or not at all, keeping its mode and any symbolic link to it. */
gboolean destination_write(const char *path, const GString *text, GError **error);

/* If PATH is a regular file that holds something, moves it to an unused name, given in BACKUP. */
gboolean destination_back_up(const char *path, char **backup, GError **error);

gboolean destination_takes_colour(const char *path);
