/* The keys of a function's result that need no measuring. */
#pragma once

#include "workload/cases.h"

#include <jansson.h>

/* Its "name" is empty, since that differs among the functions of one case. */
json_t *head_of(const Workload *workload, const CaseOptions *options, const Case *one);
