/* The parameters of the experiment "function". */
#pragma once

#include "emit.h"
#include "lib/check/comparison.h"

/* Without an address, SYMBOL is looked up in LIBRARY, or without that in libc and libm. */
struct latput_target {
    void (*address)(void);
    const char *library, *symbol;
    const char *file;   /* that holds it, for the user; if NULL, a shared library's path is given */
    bool keeps_vectors; /* as its calling convention promises */
    const struct latput_body *body; /* of an expression, which the loops hold in place of a call */
};

struct latput_function_job {
    struct latput_target target;
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    const struct latput_domain *domains; /* those two, then the contract's */
    size_t domain_count;
    struct latput_check_options checks;
};
