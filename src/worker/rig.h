/* One untimed call at a time, with guard pages around its buffers and a watch on the ABI. */
#pragma once

#include "worker/board.h"

/* A buffer between two guard pages. */
struct pen {
    unsigned char *mapping, *guard;  /* the guard page that follows */
    unsigned char *start, *pristine; /* the buffer, and its contents before the call */
    struct extent extent;
};

struct rig {
    const struct latput_job *job;
    struct board *board;
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    struct pen pens[LATPUT_MAX_BUFFERS];
    const char *warning;
    bool started;
};

/* Draws row INDEX onto the board, and fills its buffers. */
bool latput_rig_load(struct rig *rig, size_t index, struct latput_error *error);

/* Calls the guard's function on the loaded row, from the buffers' first contents. False if it broke
 * the ABI or left its buffers. Any other fault ends the process. */
bool latput_rig_call(struct rig *rig, struct latput_error *error);

/* The same with each buffer that has no align= moved to the very end of its page. Only a fault in
 * a guard page counts here, since the function may rightly expect alignment. */
bool latput_rig_call_flush(struct rig *rig, struct latput_error *error);

/* Whether the function stays within its buffers when it is called on its own output, as strcat does
 * not. Follows latput_rig_call. */
bool latput_rig_survives_reuse(struct rig *rig);

void latput_rig_free(struct rig *rig);
