/* A function's untimed steps. These are members of latput_function_experiment. */
#pragma once

#include "lib/experiment/experiment.h"

latput_step_function latput_check_function, latput_diagnose_function;

void latput_explain_function_death(const void *parameters, const struct latput_activity *activity,
                                   struct latput_reply *reply);

/* Writes the members of a result that come from its checks. */
void latput_describe_checks(struct latput_json *json, const void *plan,
                            const struct latput_job_result *result);
