/* Finds the types of workloads, and what their headers make of each function's name. */
#pragma once

#include "build/unit.h"

/* Standard types come from a table, and all else from compiling a few declarations. All that is
 * queued runs at the same time. A unit that does not compile gets its `error`. */
gboolean probe_units(Toolchain *tools, GPtrArray *units, GError **error);
