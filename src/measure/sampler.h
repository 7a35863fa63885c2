/* One round: short samples of several loops in turn, each between two looks at the core's state. */
#pragma once

#include "measure/clock.h"
#include "measure/events.h"

enum { LATPUT_MAX_LOOPS = 40 };

/* The work of one sample. */
struct latput_stretch {
    latput_loop *loop;
    void *data;
    size_t iterations, calls;
};

/* What a round found of one loop, per call. */
struct latput_cost {
    size_t calls; /* that were timed; 0 if the loop sat the round out */
    size_t laps;
    double cycles;
    double elapsed_cycles; /* by the timer: includes the kernel's time */
    bool rare;             /* some inputs were reproducibly far slower than the rest */
    double events[LATPUT_MAX_EVENTS];
};

/* A loop over inputs that are split into parts of one sample each. Every part is timed several
 * times and has its own median, so a disturbance is dropped but a slow input is not. */
struct latput_task {
    /* Untimed. AFRESH is set at the start of a pass and after a wait: warm up then. */
    struct latput_stretch (*prepare)(struct latput_task *task, size_t part, bool afresh);
    size_t parts;
    size_t laps; /* over all parts, in each pass */
    struct latput_cost *cost;
    double *part_cycles; /* optional: receives each part's cycles per call */
};

struct latput_conditions {
    double ghz;
    double canary;         /* cycles per NOP, typical of the samples */
    double second_chain;   /* units per multiplication */
    double waited_seconds; /* for a quiet core */
    bool disturbed;        /* the deadline came, and samples were taken regardless */
    bool preempted;        /* and the thread lost its CPU within one */
};

struct latput_sampler {
    struct latput_clock *clock;
    const struct latput_events *events;
    double deadline;             /* on latput_seconds: when to stop waiting for a quiet core */
    volatile uint64_t *progress; /* optional: grows with every sample */
};

bool latput_sample_round(const struct latput_sampler *sampler, struct latput_task *const *tasks,
                         size_t count, struct latput_conditions *conditions,
                         struct latput_error *error);

/* A task that repeats one loop on unchanging data. */
struct latput_plain_task {
    struct latput_task task;
    struct latput_stretch stretch;
};

struct latput_plain_task latput_plain_task(struct latput_stretch stretch, struct latput_cost *cost);

/* How many iterations of LOOP make one sample; 0 if no number does. */
size_t latput_fit_iterations(struct latput_clock *clock, latput_loop *loop, void *data);
