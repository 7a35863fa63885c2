/* Which loops measure a function, and how many calls make a sample of each. Plain data. */
#pragma once

#include "call/loop.h"
#include "measure/figure.h"

enum { LATPUT_MAX_PATHS = 8, LATPUT_MAX_OUTPUTS = 4 };

/* A function's loops by number. Each latency path adds the last four again. */
enum latput_call_loop {
    LATPUT_LOOP_THROUGHPUT,
    LATPUT_LOOP_FLOOR,
    LATPUT_LOOP_BARE,
    LATPUT_LOOP_FASTEST,
    LATPUT_LOOP_SLOWEST,
    LATPUT_LOOP_LATENCY,
    LATPUT_LOOP_LINK,
    LATPUT_LOOP_LONGER,
    LATPUT_LOOP_LONGER_LINK,
    LATPUT_LOOPS_PER_PATH = 4
};

struct latput_plan {
    struct latput_convention convention;
    /* A frame ends in the addresses of the last word written to each of these arguments. */
    unsigned outputs[LATPUT_MAX_OUTPUTS], output_count;
    struct latput_link paths[LATPUT_MAX_PATHS];
    size_t path_count;
    double throughput_cycles, latency_cycles; /* rough: they only size the samples */
    bool surveyed;                            /* the two rows below are known */
    size_t fastest_row, slowest_row;
};

size_t latput_plan_frame_bytes(const struct latput_plan *plan);

/* Adds a path from each output, and from each register of the result if FROM_RESULT, to the
 * CHAINED arguments in each register file. */
void latput_plan_paths(struct latput_plan *plan, uint32_t chained, bool from_result);

struct latput_design latput_plan_design(const struct latput_plan *plan, int loop);

/* Replaces the rough costs with what ROUND measured, on a quiet core. */
void latput_plan_refine(struct latput_plan *plan, const struct latput_round *round);

/* Figure 0 is the throughput; the paths follow in order, then the extremes. */
struct latput_schedule latput_plan_schedule(const struct latput_plan *plan, bool with_events);

/* Why a plan with no path has none. */
const char *latput_plan_no_latency(const struct latput_plan *plan, bool from_result);
