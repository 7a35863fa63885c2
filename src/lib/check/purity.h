/* Whether a function keeps a state of its own. */
#pragma once

#include "lib/call/frames.h"

/* Whether a run of LOOP changes the process's memory, apart from the stack and FRAMES' own. True
 * where that cannot be found out quickly. */
bool latput_changes_memory(latput_loop *loop, size_t iterations,
                           const struct latput_frames *frames);
