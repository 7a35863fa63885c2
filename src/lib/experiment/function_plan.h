/* How a function is to be measured: what its check and its pilot found. Plain data. */
#pragma once

#include "lib/call/frames.h"
#include "lib/call/loop.h"
#include "lib/check/check.h"
#include "lib/experiment/experiment.h"
#include "lib/experiment/function_job.h"

enum { LATPUT_MAX_PATHS = 8 };

/* A function's loops by number. Each latency path has the last five. */
enum latput_function_loop {
    LATPUT_LOOP_THROUGHPUT,
    LATPUT_LOOP_FLOOR,
    LATPUT_LOOP_BARE,
    LATPUT_LOOP_FASTEST,
    LATPUT_LOOP_SLOWEST,
    LATPUT_LOOP_LATENCY,
    LATPUT_LOOP_LONGER,
    LATPUT_LOOP_LINK,
    LATPUT_LOOP_LONGER_LINK,
    LATPUT_LOOP_BARE_LATENCY,
    LATPUT_LOOPS_PER_PATH = 5
};

/* One way for a call to wait for the call before: a link, or a real chain of feeds. */
struct latput_path {
    struct latput_link link;
    struct latput_word word;
    uint32_t arguments; /* that the link stands for, if it goes only to the slowest of them */
    struct latput_feed feeds[LATPUT_MAX_FEEDS];
    size_t feed_count;
    bool is_fenced;          /* an upper bound, for outputs that no link is sure to wait for */
    bool is_throughput_loop; /* whose calls wait for each other already */
    unsigned lengthening;    /* multiplications in the longer link */
    bool is_judged;          /* by that longer link */
    double cycles;           /* rough: it sizes the runs */
};

/* Each listed row repeated on its own. */
struct latput_survey {
    size_t rows, extremes[2]; /* the fastest and the slowest */
    double mean_cycles, extreme_cycles[2];
    char extreme_texts[2][LATPUT_MAX_TEXT];
    bool is_disturbed;
};

struct latput_function_plan {
    struct latput_call call;
    bool has_call; /* the library brings it along */
    char file[LATPUT_MAX_TEXT];
    struct latput_findings findings;
    bool is_unchecked; /* against the baseline that it has */
    bool uses_threads;
    double units_per_call;

    size_t most_calls;     /* in a run */
    size_t ring_calls;     /* whose buffers fit their rings; 0 if none has one */
    bool reuses_buffers;   /* so that a run can be longer than that */
    double staging_cycles; /* as a task's */
    size_t reset_every;
    bool runs_out;       /* after that many calls */
    bool keeps_state;    /* or has too much memory to tell */
    bool is_balanced;    /* see LATPUT_BALANCED */
    bool may_miss_words; /* of an output: they move, or are too many to try */
    struct latput_profile profile, feed_profile;
    struct latput_path paths[LATPUT_MAX_PATHS];
    size_t path_count;
    struct latput_survey survey;
};

_Static_assert(sizeof(struct latput_function_plan) <= LATPUT_PLAN_BYTES,
               "a plan must fit its slot");

enum { LATPUT_SHORTEST_TRACE = 32 }; /* a shorter one is learnt before it can be timed */

static inline bool latput_keeps_order(const struct latput_inputs *inputs)
{
    return inputs->is_trace && latput_listed_rows(inputs) >= LATPUT_SHORTEST_TRACE;
}
