/* Compiles shims, again and again if need be, until all that they use is declared. */
#pragma once

#include "build/unit.h"

/* Each of UNITS that needs a shim gets a `shim_step` that has succeeded, or else its `error`. */
gboolean shim_build(const Code *code, const GPtrArray *units, GError **error);
