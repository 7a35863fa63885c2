/* Expressions: each is compiled on its own as a function, whose body the timing loops then copy. */
#pragma once

#include "build/unit.h"

/* Gives UNIT's prototype the common type of its targets' expressions as its result. */
gboolean inline_choose_result(Unit *unit, GError **error);

/* Adds the function for TARGET to the shim. */
void inline_define(Unit *unit, Target *target);

/* Once the shim compiles: makes it again, so that each body ends where it returns, and describes
 * the bodies. */
gboolean inline_finish(Unit *unit, GError **error);
