/* Calls that may fault, hang or be stopped, without ending the process. The handlers are the whole
 * process's, so only a runner installs them. */
#pragma once

#include "lib/check/guarded_buffer.h"
#include "lib/inputs/crash.h"

struct latput_watch {
    const struct latput_guarded_buffer *buffers;
    size_t buffer_count;
    bool recovers;       /* from any signal, and not only from a fault in a guard page */
    unsigned most_ticks; /* of LATPUT_WATCH_TICK_SECONDS on the CPU; 0 for no limit */
    const struct latput_guarded_buffer *read_only; /* becomes writable, and NULL, on a store */

    struct latput_crash *crash; /* if not NULL, receives the place of a fault in a guard page */

    int signal; /* that ended the call; SIGPROF if it took too long */
    const struct latput_guarded_buffer *buffer; /* whose guard page it touched */
    const unsigned char *address;
    bool wrote;
};

#define LATPUT_WATCH_TICK_SECONDS 0.004

bool latput_watch_start(struct latput_error *error);
void latput_watch_stop(void);

/* Starts or stops the ticks, which a new process does not inherit. */
void latput_watch_tick(bool ticks);

void latput_watch_run(struct latput_watch *watch, latput_loop *loop, size_t iterations, void *data);

/* Copies up to BYTES that may not be readable, and returns how many. IS_STRING stops it after a
 * zero. */
size_t latput_peek(void *to, const void *from, size_t bytes, bool is_string);
