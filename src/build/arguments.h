/* A case's signature and inputs, as a job holds them. */
#pragma once

#include "build/unit.h"

/* Fills in all of JOB but its target. */
gboolean arguments_describe(Unit *unit, const Case *one, struct latput_function_job *job,
                            GError **error);
