/* Identification registers as real parts show them, and the cores that they stand for. */
#pragma once

#include "backend.h"

struct core_case {
    struct latput_core_id id;
    const char *name;
    unsigned width;
};

/* Each architecture's own; the last has no name. */
extern const struct core_case core_cases[];
