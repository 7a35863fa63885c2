/* Inputs on both sides of a step in the baseline's result: where it overflows, turns subnormal,
 * zero or NaN, or changes its sign. A rival's thresholds are rarely wrong anywhere else. */
#pragma once

#include "lib/check/search.h"

/* Finds such steps by bisection, and tries every input on the way. */
void latput_search_steps(struct latput_search *search);
