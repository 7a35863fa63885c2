/* The parameters of the experiment "snippet": ready-made loops, as for an instruction. */
#pragma once

#include "lib/result/role.h"

#include "backend.h"

enum { LATPUT_SCRATCH_BYTES = 1 << 20 }; /* a loop's data is the middle of this much */

struct latput_snippet_loop {
    latput_loop *run;
    size_t instances; /* in one iteration */
};

struct latput_snippet_figure {
    enum latput_role role;
    const char *name;
    bool round_trip;
    struct latput_snippet_loop loop;
    struct latput_snippet_loop helper; /* optional: its cycles and events are subtracted */
    struct latput_snippet_loop bare;   /* optional: only its events are */
};

struct latput_snippet_job {
    const struct latput_snippet_figure *figures;
    size_t figure_count;
    bool may_be_unsupported;
};
