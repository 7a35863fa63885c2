/* The memory that a worker shares with the process of each round. It holds no pointers. */
#pragma once

#include "call/bench.h"
#include "worker/buffer.h"

enum { BOARD_FD = 4, MAX_BATCH = 128, MAX_ROW_BYTES = 8192, MAX_TEXT = 400 };

enum errand {
    ERRAND_PREPARE, /* check each job, and plan its loops */
    ERRAND_ROUND,
    ERRAND_SEARCH, /* repeat a failed round's inputs one by one */
};

/* What the untimed checks found. */
struct findings {
    uint32_t written, written_to_end; /* a bit for each buffer */
    size_t compared_rows;
    double max_ulps;
    char worst_input[MAX_TEXT], warning[MAX_TEXT], resolved[MAX_TEXT];
};

/* Each input repeated on its own. */
struct survey {
    size_t rows;
    double mean_cycles;
    bool disturbed;
};

/* One job's corner of the board. */
struct post {
    bool due, done; /* in this errand */
    bool bad_input;
    struct latput_error error;
    double seconds;      /* that the errand took */
    double seconds_left; /* for waiting, after which samples count even if disturbed */

    struct findings findings;
    struct survey survey;
    struct latput_supply supply;
    double units_per_call;

    uint64_t wanted;
    unsigned effort;
    size_t iterations[LATPUT_MAX_LOOPS]; /* of assembly loops */
    struct latput_plan plan;
    struct latput_round round;
};

struct board {
    enum errand errand;
    size_t suite, first_job, job_count;
    uint64_t seed;
    double patience_seconds; /* for waiting, shared by the batch */
    struct latput_timebase base;
    struct latput_events events;

    /* Where the round's process is, in case it dies there. */
    volatile uint64_t progress;
    volatile size_t current;
    volatile bool row_is_known;
    _Alignas(64) unsigned char row[MAX_ROW_BYTES];

    struct post posts[MAX_BATCH];
};

static inline void forbid_reuse(struct latput_supply *supply)
{
    enum { MOST_ROWS = 128 }; /* each needs buffers of its own, and all must stay in cache */
    supply->single_use = true;
    supply->most_rows = supply->most_rows ? supply->most_rows : MOST_ROWS;
}

extern const struct latput_suite *const __start_latput_suites[], *const __stop_latput_suites[];

/* How many jobs from FIRST on are measured together: a baseline and its rivals. */
static inline size_t group_size(const struct latput_job *first, const struct latput_job *end)
{
    size_t size = 1;
    while (first + size < end && first[size].is_rival)
        size++;
    return size;
}
