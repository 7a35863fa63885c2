/* The quiet-core gate. A probe between samples times the reference chain, which turns ticks into
 * cycles, and two canaries, which show a busy SMT sibling even where it is the host's. */
#pragma once

#include "lib/counter/clock.h"
#include "lib/inputs/activity.h"

enum { LATPUT_KEPT_PROBES = 64 };

struct latput_core_probe {
    double ticks_per_cycle, canaries[LATPUT_CANARIES];
    double seconds; /* when it ended */
    bool is_quiet;
};

/* The state of the core over one round. */
struct latput_conditions {
    double ghz;
    double canaries[LATPUT_CANARIES]; /* that nine in ten samples stayed under */
    double second_chain;              /* additions per multiplication */
    double waited_seconds;            /* for a quiet core, with the samples that were dropped */
    bool is_disturbed;                /* patience ran out, and samples were taken regardless */
    bool is_on_other_core;            /* of another kind than the first round's */
};

/* When the thread's own clock was last read. */
struct latput_checkpoint {
    double seconds, cpu_seconds;
    long sleeps;
};

struct latput_gate {
    struct latput_clock *clock;
    struct latput_activity *activity;
    double patience_seconds, waited_seconds;
    bool is_disturbed;
    struct latput_core_probe last;
    double ticks_per_cycle; /* between the last two probes */
    double run_seconds;     /* when the last run ended */
    struct latput_checkpoint checkpoint;

    size_t iterations[LATPUT_CANARIES + 1];
    struct latput_reading overhead;
    unsigned overhead_readings;
    struct latput_core_probe passed[LATPUT_KEPT_PROBES];
    size_t passed_count;
};

/* Waits for a quiet core. */
void latput_gate_open(struct latput_gate *gate, struct latput_clock *clock,
                      struct latput_activity *activity, double patience_seconds);

/* Tightens the clock's limits if the core was quieter than they ask. */
struct latput_conditions latput_gate_close(struct latput_gate *gate);

/* Probes, and returns whether the core was quiet before and after what ran since the last probe.
 * Once patience has run out, it always was. */
bool latput_gate_passed(struct latput_gate *gate, double sample_seconds);

/* Returns whether the thread slept or moved. One that STAYS_PUT soon gives the round up instead. */
bool latput_gate_wait(struct latput_gate *gate, bool stays_put);

/* Times one run, with ticks. Time for which the thread was preempted is taken out, and added to
 * LOST_SECONDS. Probes first if the last probe is stale. */
struct latput_reading latput_gate_time(struct latput_gate *gate, latput_loop *loop,
                                       size_t iterations, void *data, double *lost_seconds);

bool latput_was_quiet(const struct latput_conditions *conditions,
                      const struct latput_timebase *base);
