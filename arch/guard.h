/* What an architecture supplies for checking that a function keeps the ABI. */
#pragma once

#include "abi.h"

/* Calls the function that latput_arch_guard_arm named, and notes what it failed to keep. */
void latput_arch_guard(void);
void latput_arch_guard_arm(void (*target)(void), const struct latput_convention *convention);

/* After a guarded call: what it broke, as in "clobbers rbx", or NULL. May set WARNING. */
const char *latput_arch_guard_verdict(const char **warning);
