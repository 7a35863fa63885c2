/* Put before the real arch.h with -iquote, this makes the timer as coarse as an Arm board's.
 * SIMULATED_TIMER holds the real ticks in a step, and the ticks that a step is to read as. */
#pragma once

#define latput_arch_ticks real_ticks
#include_next "arch.h"
#undef latput_arch_ticks

#include <stdlib.h>

static inline uint64_t latput_arch_ticks(void)
{
    static double steps_per_real_tick, ticks_per_step;

    if (steps_per_real_tick == 0) {
        char *setting = getenv("SIMULATED_TIMER");
        steps_per_real_tick = setting ? 1 / strtod(setting, &setting) : 1;
        ticks_per_step = setting ? strtod(setting, NULL) : 1;
    }
    int64_t steps = (int64_t)((double)(int64_t)real_ticks() * steps_per_real_tick);
    return (int64_t)((double)steps * ticks_per_step);
}
