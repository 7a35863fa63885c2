/* Functions of shared libraries. */
#pragma once

#include "lib/base/base.h"

/* SYMBOL of LIBRARY, or without one of libc or libm; any FILE receives the path that held it. Weak,
 * so that static programs do not link the loader. */
__attribute__((weak)) void *latput_load(const char *library, const char *symbol, char *file,
                                        struct latput_error *error);
