/* The part of a worker that is the same for every workload. */
#pragma once

#include "harness/toolchain.h"

/* The linker's arguments for it: the copy that is built in or, for another architecture, C library
 * or a static sanitized link, objects compiled from its built-in source. */
char **runtime_link_arguments(Toolchain *tools, gboolean is_static, gboolean with_libpfm,
                              GError **error);
