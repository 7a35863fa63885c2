/* From a function's rounds to its result. These are members of latput_function_experiment. */
#pragma once

#include "lib/experiment/experiment.h"

void latput_reduce_function(const void *parameters, const void *plan,
                            const struct latput_history *history, const struct latput_goal *goal,
                            struct latput_job_result *result);

void latput_describe_function(struct latput_json *json, const void *parameters, const void *plan,
                              const struct latput_job_result *result);
