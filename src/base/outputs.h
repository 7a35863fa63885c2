/* The files that the command will write, so that none of them is also one that it reads. Files are
 * known by device and inode, whatever links or names such as /dev/stdout lead to them. */
#pragma once

#include <glib.h>

/* Call before any input is read. OPTION names the output in messages; a PATH of NULL is standard
 * output. Fails if an earlier output is the same file. */
gboolean outputs_declare(const char *option, const char *path, GError **error);

/* Fails if PATH is a declared output. Whatever reads a user's file, or has a tool read it, calls
 * this first. Safe in threads. */
gboolean outputs_check_input(const char *path, GError **error);

/* Fails if an input has been refused. One bad workload does not stop the others, so this is asked
 * before measuring and before writing. */
gboolean outputs_check_none_refused(GError **error);

/* The file that writing to PATH reaches. Unlike realpath, it need not exist yet. */
char *outputs_follow_links(const char *path);
