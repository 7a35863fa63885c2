/* A case's signature and inputs, as a job holds them. */
#pragma once

#include "build/values.h"
#include "lib/experiment/function_job.h"

/* Fills in all of JOB but its target. */
gboolean arguments_describe(Values *values, const Case *one, struct latput_function_job *job,
                            GError **error);
