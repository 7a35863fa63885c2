/* A function and one round's inputs, as tasks for the sampler. */
#pragma once

#include "call/plan.h"

enum latput_order {
    LATPUT_SHUFFLED, /* a new order for every sample, which no predictor can learn */
    LATPUT_TRACE,    /* in order, once from each new copy of the loop */
    LATPUT_CYCLIC,   /* rows differ at most in where their buffers are */
};

/* What is known of the inputs before any is made. */
struct latput_supply {
    enum latput_order order;
    size_t rows;      /* all of which each round covers; 0 if they are drawn without end */
    size_t most_rows; /* that a sample may hold; 0 for any number */
    bool is_slow;     /* there is time for only one row in a round */
    bool single_use;  /* a row may occur only once in a sample */
};

struct latput_bench_task {
    struct latput_task task;
    struct latput_bench *bench;
    struct latput_design design;
    size_t first_row, rows;
    size_t repeats; /* of a part within its sample */
    latput_loop *loop;
};

struct latput_bench {
    const struct latput_plan *plan;
    struct latput_supply supply;
    unsigned effort; /* from latput_trial_effort */
    double sample_cycles;
    uint64_t random;
    const unsigned char *frames; /* latput_bench_rows of them */
    size_t extremes_row; /* after those, the plan's fastest and slowest rows, if it has them */
    /* Optional, untimed: readies the memory that some rows point to. */
    void (*refresh)(void *owner, size_t first_row, size_t rows);
    void *owner;

    struct latput_workshop workshop;
    unsigned char *staging;
    struct latput_bench_task tasks[LATPUT_MAX_LOOPS];
};

/* The caller sets plan, supply and random first, and frames before anything is timed. */
bool latput_bench_open(struct latput_bench *bench, const void *function,
                       const struct latput_timebase *base, struct latput_error *error);
void latput_bench_close(struct latput_bench *bench);

/* How many frames the tasks need. */
size_t latput_bench_rows(struct latput_bench *bench);

/* Appends the tasks of the WANTED loops to TASKS, and returns how many there are. */
size_t latput_bench_tasks(struct latput_bench *bench, uint64_t wanted, struct latput_round *round,
                          struct latput_task **tasks);

/* Sets PLAN's rough costs from the first ROWS frames. */
void latput_bench_pilot(struct latput_bench *bench, struct latput_clock *clock, size_t rows,
                        struct latput_plan *plan);

/* Rough cycles per call over ROWS freshly readied rows, once RUNS_BEFORE runs have used them. */
double latput_bench_glance(struct latput_bench *bench, struct latput_clock *clock, size_t rows,
                           unsigned runs_before);

/* A task whose parts each repeat one row: ROWS of them, evenly spread. */
struct latput_task *latput_bench_survey(struct latput_bench *bench, size_t rows,
                                        struct latput_cost *cost, double *row_cycles);
size_t latput_bench_surveyed_row(const struct latput_bench *bench, size_t part, size_t rows);
