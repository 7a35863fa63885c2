/* The frames for one run of a loop: fresh rows, and the buffers that they point to. */
#pragma once

#include "lib/base/memory.h"
#include "lib/call/convention.h"
#include "lib/inputs/activity.h"
#include "lib/inputs/buffer.h"
#include "lib/inputs/rows.h"

enum {
    LATPUT_RESULT_BUFFER = LATPUT_MAX_BUFFERS, /* the result's memory, as a buffer's number */
    LATPUT_OUTPUTS,
    LATPUT_RING_BYTES = 16 << 10,     /* calls take turns over this much, which any L1 holds */
    LATPUT_REFILLED_BYTES = 64 << 10, /* no predictor learns more data than this */
};

/* A place in a buffer, which stays within it whatever its size. */
struct latput_word {
    unsigned buffer, bytes; /* of 0 bytes if there is none */
    size_t offset;
    bool is_from_end;
};

struct latput_layout {
    size_t frame_bytes;
    bool reuses_buffers; /* later calls of a run may get the buffers of earlier ones */
    bool resets;         /* before every run, and not only every `reset_every` calls */
    struct latput_word word;
    struct latput_feed feeds[LATPUT_MAX_FEEDS];
    size_t feed_count;
    bool is_continuous; /* fed buffers and values go on from run to run */
};

/* Memory for one buffer, and how much of it has contents. */
struct latput_arena {
    struct latput_region region;
    size_t filled_bytes;
    struct latput_extent filled_extent;
};

struct latput_frames {
    const struct latput_signature *signature;
    const struct latput_inputs *inputs;
    struct latput_activity *activity;
    uint32_t written;   /* buffers that calls change */
    size_t reset_every; /* calls, or 0 */

    struct latput_rows rows;
    struct latput_generator fills[LATPUT_MAX_BUFFERS];
    struct latput_region memory; /* the frames themselves */
    struct latput_extent *extents;
    size_t most_calls;
    struct latput_arena rings[LATPUT_MAX_BUFFERS], objects[LATPUT_OUTPUTS];
    unsigned char *next_objects[LATPUT_OUTPUTS]; /* of the next call */
    bool is_initialized, is_fed;
    size_t calls_since_reset;
    struct latput_region results;        /* of each call, for --after */
    size_t made_calls, made_frame_bytes; /* that --after has yet to see: all that were staged,
                                            unless the caller lowers it */
};

/* The caller sets the first five members. */
bool latput_frames_open(struct latput_frames *frames, const struct latput_call *call, uint64_t seed,
                        struct latput_error *error);
void latput_frames_close(struct latput_frames *frames);

/* Readies up to CALLS frames at the start of `memory`, and returns how many: fewer where a reset
 * falls due, and 0 on failure. */
size_t latput_frames_stage(struct latput_frames *frames, const struct latput_layout *layout,
                           size_t calls, struct latput_error *error);

/* One row at the start of `memory`, with all that its buffers' shapes need; NULL on failure. */
const unsigned char *latput_frames_draw_row(struct latput_frames *frames,
                                            struct latput_error *error);

/* Runs --after for the calls of the last run. All that writes frames does that first. */
void latput_frames_finish(struct latput_frames *frames);

/* Whether FEED passes a value, rather than the memory that holds one. */
bool latput_feeds_value(const struct latput_signature *signature,
                        const struct latput_inputs *inputs, const struct latput_feed *feed);

/* Runs --init or --reset, if there is one. */
void latput_run_hook(void (*hook)(const void *), const void *row, struct latput_activity *activity,
                     enum latput_phase phase);
