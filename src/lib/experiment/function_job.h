/* The parameters of the experiment "function". */
#pragma once

#include "lib/inputs/inputs.h"

/* Without an address, SYMBOL is looked up in LIBRARY, or without that in libc and libm. */
struct latput_target {
    void (*address)(void);
    const char *library, *symbol;
    const char *file; /* that holds it, for the user; if NULL, a shared library's path is given */
};

struct latput_function_job {
    struct latput_target target;
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
};
