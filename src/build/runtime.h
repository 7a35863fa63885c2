/* The runner and its library, which the command carries both built and as source. */
#pragma once

#include "build/toolchain.h"

/* Unpacks the runner that has no links, and returns its path. */
const char *runtime_unpack_runner(Toolchain *tools, GError **error);

/* The linker's arguments for a runner: the library that is built in or, for another architecture,
 * C library or a static sanitized link, objects compiled from its source. */
char **runtime_link_arguments(Toolchain *tools, gboolean with_libpfm, GError **error);
