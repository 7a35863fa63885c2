/* C++ names in the user's files, and the runtime that those need. */
#pragma once

#include "build/code.h"
#include "workload/prototype.h"

/* Where [FILE:]NAME is no C symbol but a C++ function, makes it [FILE:]SYMBOL of the overload that
 * PROTOTYPE fits. */
gboolean cxx_resolve(const Code *code, const Prototype *prototype, const char **name,
                     GError **error);

/* The -l option for the C++ library that FILE needs, or NULL. */
const char *cxx_runtime_of(const CodeFile *file);
