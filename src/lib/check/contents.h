/* Contents of buffers that tend to break code: extreme, equal and nearly equal ones. */
#pragma once

#include "lib/check/guarded_buffer.h"

/* A buffer that has just been filled, and what else its call gets. */
struct latput_contents {
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    const void *row;
    struct latput_guarded_buffer *buffers;
    size_t number; /* those before it have their contents */
};

/* Changes its pristine contents, within what its fill allows. */
void latput_vary_contents(const struct latput_contents *contents, uint64_t *random);

/* A byte that code might take for part of it, or for what it looks for. */
unsigned char latput_tempting_mark(const struct latput_contents *contents, uint64_t *random);
