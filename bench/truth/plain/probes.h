/* Loops that tell the core's clock rate, and whether an SMT sibling shares the core. */
#ifndef PROBES_H
#define PROBES_H

#include <stddef.h>

enum { STEPS_PER_LAP = 64, CANARIES = 4 };

/* One cycle for each addition. */
void add_chain(size_t laps);

/* Each is slower, on some core, while a sibling runs. */
extern void (*const canaries[CANARIES])(size_t laps);

#endif
