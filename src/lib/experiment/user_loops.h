/* The parameters of the experiment "user loops". */
#pragma once

#include "lib/result/result.h"

struct latput_user_loops {
    latput_loop *loops[LATPUT_HEADLINES]; /* either may be NULL */
    void *data;
};
