/* Patterns among the names that -f gives. */
#pragma once

#include "build/code.h"

/* After code_read: puts each glob's matches in its place among the code's `functions`, sorted by
 * name. What a glob matches is there only once, even if it is also named. */
gboolean globs_expand(Code *code, GError **error);
