/* What an architecture supplies for checking that a function keeps the ABI. */
#pragma once

#include "abi.h"

/* Calls the function that latput_arch_guard_arm named, and notes what it failed to keep. */
void latput_arch_guard(void);

/* Unless JUNK is 0, it seeds junk for all bits that the ABI leaves undefined at entry. */
void latput_arch_guard_arm(void (*target)(void), const struct latput_convention *convention,
                           uint64_t junk);

/* After a guarded call: what it broke, as in "clobbers rbx", or NULL. May set WARNING. */
const char *latput_arch_guard_verdict(const char **warning);

/* Puts the floating-point state back as the last guarded call found it. Due before any other call,
 * if that one was left by siglongjmp or broke the ABI. */
void latput_arch_guard_recover(void);
