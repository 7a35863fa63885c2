/* All that is found out about the machine before anything is measured. */
#pragma once

#include "lib/counter/clock.h"

struct latput_machine {
    struct latput_core core;
    struct latput_timebase base;
    struct latput_refusal refusal;
};

/* Pins the thread first, since cores and their counters can differ within one machine. */
bool latput_machine_probe(struct latput_machine *machine, int cpu, enum latput_counter counter,
                          struct latput_error *error);
