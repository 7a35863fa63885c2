/* The choice of a counter, and timing one run of a loop with it. */
#pragma once

#include "arch.h"
#include "lib/counter/perf.h"

/* Cycles per iteration of the two canaries, which rise when an SMT sibling is busy. */
enum latput_canary { LATPUT_WIDTH_CANARY, LATPUT_WINDOW_CANARY, LATPUT_CANARIES };

/* What was found out about this machine's counters. Plain data: rounds in other processes get a
 * copy. */
struct latput_timebase {
    struct latput_place place;
    bool pmu;         /* cycles come from the PMU rather than from reference chains */
    bool user_access; /* and are read without a system call */
    double ticks_per_ns, step_ticks, overhead_ticks;
    double ticks_per_cycle; /* a first look; samples take their own */
    double sample_ticks;
    bool read_traps; /* the kernel or the hypervisor serves each read of the PMU */
    uint64_t core_kind;
    double best_canaries[LATPUT_CANARIES][2]; /* the two lowest that rounds have seen */
    double canary_limits[LATPUT_CANARIES];    /* of a quiet core */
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

/* The step of a timer that gave COUNT readings of slowly growing runs; 0 if they do not show it. */
double latput_timer_step(double *ticks, size_t count);

/* Pins the thread and opens the counter that BASE names. */
bool latput_clock_open(struct latput_clock *clock, const struct latput_timebase *base,
                       struct latput_error *error);
void latput_clock_close(struct latput_clock *clock);

static inline double latput_cycles_per_second(const struct latput_timebase *base)
{
    return 1e9 * base->ticks_per_ns / base->ticks_per_cycle;
}

/* False if the readings so far must not be used. */
bool latput_clock_check(const struct latput_clock *clock, struct latput_error *error);
