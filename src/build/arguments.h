/* A case's signature, inputs and checks, as a job holds them. */
#pragma once

#include "build/unit.h"

/* Fills in all of JOB but its target, for a function that takes that many LANES of calls at once.
 */
gboolean arguments_describe(Unit *unit, const Case *one, guint lanes,
                            struct latput_function_job *job, GError **error);
