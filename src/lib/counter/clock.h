/* The choice of a counter, and timing one run of a loop with it. */
#pragma once

#include "arch.h"
#include "lib/counter/perf.h"

/* What was found out about this machine's counters. Plain data: rounds in other processes get a
 * copy. */
struct latput_timebase {
    struct latput_place place;
    bool pmu;         /* cycles come from the PMU rather than from reference chains */
    bool user_access; /* and are read without a system call */
    double ticks_per_ns, step_ticks, overhead_ticks;
    double ticks_per_cycle; /* a first look; samples take their own */
    double sample_ticks;
    double canary_limit; /* cycles per NOP on a quiet core; rounds tighten it */
};

struct latput_reading {
    double ticks;
    double cycles; /* the PMU's, or 0 */
};

struct latput_clock {
    struct latput_timebase base;
    struct latput_perf cycles;
    bool lost; /* the PMU's counter failed a read */
    /* Times one run. Tests put scripted readings here. */
    struct latput_reading (*time)(struct latput_clock *clock, latput_loop *loop, size_t iterations,
                                  void *data);
};

/* Why the PMU was not chosen. */
struct latput_refusal {
    const char *cause, *cure;
};

/* Fills in all but BASE->place, where the thread must be pinned. */
bool latput_timebase_probe(struct latput_timebase *base, enum latput_counter counter,
                           const struct latput_core *core, struct latput_refusal *refusal,
                           struct latput_error *error);

/* Pins the thread and opens the counter that BASE names. */
bool latput_clock_open(struct latput_clock *clock, const struct latput_timebase *base,
                       struct latput_error *error);
void latput_clock_close(struct latput_clock *clock);

/* False if the readings so far must not be used. */
bool latput_clock_check(const struct latput_clock *clock, struct latput_error *error);
