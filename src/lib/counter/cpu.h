/* Where to measure: a CPU of the allowed mask, its twins, and their PMU. */
#pragma once

#include "lib/base/base.h"

#include <sched.h>

enum { LATPUT_ANY_CPU = -1, LATPUT_MAX_TWINS = 8 };

struct latput_place {
    int cpus[LATPUT_MAX_TWINS]; /* of one core type; the sampler moves on when one is disturbed */
    size_t count, current;
    bool is_unpinned; /* the code under test has threads, which may use any allowed CPU */
    cpu_set_t allowed;
    bool mixed;        /* the machine has more than one kind of core PMU */
    uint32_t pmu_type; /* perf_event's number for these CPUs' PMU; 0 if sysfs names none */
};

/* Chooses CPU, or the fastest kind that ALLOWED holds, from the tree at SYSFS ("/sys"). */
bool latput_place_choose(struct latput_place *place, int cpu, const cpu_set_t *allowed,
                         const char *sysfs, struct latput_error *error);

/* Pins the calling thread to the place's current CPU, unless it is to stay unpinned. */
bool latput_place_pin(const struct latput_place *place, struct latput_error *error);

/* Sleeps briefly and wakes on the next twin. A hypervisor often puts a CPU that went idle on
 * another core, so this ends a sibling's disturbance several times sooner than spinning does. */
void latput_place_move_on(struct latput_place *place);
