/* One loop to be sampled, and its samples. */
#pragma once

#include "lib/sample/gate.h"

/* A loop with its inputs ready. It has no loop if they could not be made. */
struct latput_run {
    latput_loop *loop;
    void *data;
    size_t iterations, calls;
};

struct latput_task {
    /* Untimed: fresh inputs for up to ITERATIONS. A lead-in is no part of the task's own order. */
    struct latput_run (*prepare)(struct latput_task *task, size_t iterations, bool is_lead_in,
                                 struct latput_error *error);
    size_t most_iterations;  /* in a run */
    double least_run_cycles; /* if more than a sample's */
    double most_edge_cycles; /* that the ends of a run add, if its iterations may overlap; else 0 */

    double staging_cycles; /* that prepare takes for each iteration; 0 if that is of no account */

    size_t iterations, runs; /* in a run, and in a sample */
    size_t
        lead_in_iterations; /* of a second, shorter run that shows the ends; 0 if none is needed */
    size_t samples;         /* quiet ones, in a round */
    size_t warm_up_iterations, recovery_samples; /* at the start, and after a change of CPU */
    double spike_cycles;                         /* what the function adds now and then, if known */
    double most_excess_cycles; /* that it adds to a sample without one; 0 for any number */
    bool stays_put;            /* on its CPU, even while that is disturbed */
    bool varies_length;        /* of runs, so that none can be a whole number of some period */
};

/* Cycles by the timer, which sees the kernel's time too, and by the PMU. */
enum latput_count { LATPUT_ELAPSED, LATPUT_COUNTED, LATPUT_COUNTS };

struct latput_sample {
    double cycles[LATPUT_COUNTS];
    double idle[LATPUT_COUNTS], lead_in[LATPUT_COUNTS]; /* of as many runs */
    double ns_per_cycle, calls;
    bool is_quiet;
};

/* Sets the length of runs and samples for iterations of about that many CYCLES. */
void latput_task_size(struct latput_task *task, double cycles, const struct latput_timebase *base);

/* A rough cost of one iteration; 0 on failure. FIRST_CYCLES, if given, gets that of the first. It
 * also sets the task's staging_cycles. */
double latput_task_glimpse(struct latput_task *task, struct latput_gate *gate, double *first_cycles,
                           struct latput_error *error);

/* Whether a glimpse found a loop that does not grow with its iterations. */
static inline bool latput_takes_no_time(double cycles)
{
    return cycles < 0.01;
}

/* The cycles of one run, with no regard to the gate. */
double latput_run_cycles(const struct latput_run *run, struct latput_gate *gate);

bool latput_task_warm_up(struct latput_task *task, size_t iterations, struct latput_gate *gate,
                         struct latput_error *error);

/* Takes samples, one straight after the other, until QUIET of them are quiet or all CAPACITY are
 * taken, and removes the timer's and the loop's own cycles. Returns how many, or 0 on failure. */
size_t latput_task_sample(struct latput_task *task, struct latput_gate *gate,
                          struct latput_sample *samples, size_t quiet, size_t capacity,
                          struct latput_error *error);

/* Room for that many quiet samples among the others. */
static inline size_t latput_sample_capacity(const struct latput_task *task, size_t quiet)
{
    return 3 * quiet + 64 + 4 * task->recovery_samples;
}

/* A task that repeats one loop on unchanging data. */
struct latput_plain_task {
    struct latput_task task;
    latput_loop *loop;
    void *data;
    size_t calls_per_iteration;
};

struct latput_plain_task latput_plain_task(latput_loop *loop, void *data,
                                           size_t calls_per_iteration);
