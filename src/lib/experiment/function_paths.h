/* Finds the ways in which a call can wait for the one before: from every output, to every argument.
 */
#pragma once

#include "lib/experiment/function_loops.h"

/* Fills in the plan's paths, with the slowest if there are too many. */
bool latput_find_paths(struct latput_subject *subject);
