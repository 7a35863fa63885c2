/* How a compiled caller makes its call, found by letting it call a stub. The library has no types
 * to go by, and its callers may compute their arguments in any way. */
#pragma once

#include "lib/call/convention.h"

struct latput_captured_calls {
    struct latput_call call; /* each slot is an argument of its own, as far as numbers last */
    unsigned char *columns[LATPUT_MAX_SLOTS]; /* each slot's value for every row */
    size_t reached_bytes;                     /* of a row, through pointers into it */
};

bool latput_capture(struct latput_captured_calls *captured, const struct latput_function *function,
                    const void *rows, size_t count, struct latput_error *error);
void latput_captured_free(struct latput_captured_calls *captured);
