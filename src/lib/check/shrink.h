/* Makes a failing input smaller. */
#pragma once

#include "lib/check/pair.h"

/* The pair's rival fails on the loaded input. Leaves the values and number of a simpler one on
 * which it fails too, among the first NUMBERS, after at most TRIES. That is not yet loaded. */
void latput_shrink(struct latput_pair *pair, size_t numbers, size_t tries);
