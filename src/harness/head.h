/* The keys of a function's result that need no measuring. */
#pragma once

#include "harness/source.h"

json_t *head_of(const Harness *harness, const Case *one, const Target *target);

/* Each argument's value as it was given. The worker adds the defaults, which depend on types. */
json_t *head_inputs(const Harness *harness, const Case *one);
