/* A machine made of arithmetic, under the real loop over rounds. The linker puts it in place of the
 * clocks, so every answer is exact, and the same on any host. */
#pragma once

#include "lib/experiment/rounds.h"

/* Zero in a field means that there is none of it. */
struct script {
    double cycles;          /* of a call */
    double kernel_cycles;   /* more, which the timer sees and the PMU does not */
    unsigned period;        /* every so many calls, */
    double periodic_cycles; /* one takes this much longer */
    unsigned early_calls;   /* that cost twice as much */
    double growth;          /* the share by which the cost rises as the calls double */

    bool has_pmu;
    double multiplication_error;          /* beyond three additions */
    double clock_halves_at;               /* in cycles from the start */
    double interrupt_distance;            /* in cycles, on average */
    double sibling_share, sibling_period; /* it is busy for that share of so many cycles */
    bool sibling_is_light;                /* it issues too little to slow NOPs */
    double canary_rise;        /* of both canaries from the third round on, with no sibling */
    unsigned other_core_every; /* one round in so many is on a slower kind of core */
};

struct outcome {
    enum latput_status status;
    struct latput_error error;
    struct latput_figure figure;
    size_t rounds;
    double seconds;
    struct latput_ratio ratio; /* of a rival */
};

#define SCRIPTED_GHZ 3.2

struct outcome measure_script(struct script script);

/* The outcome of RIVAL, on BASELINE's machine. */
struct outcome compare_scripts(struct script baseline, struct script rival);
