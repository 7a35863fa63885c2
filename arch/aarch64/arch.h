#pragma once

#include "backend.h"

#define LATPUT_ARCH_NAME "aarch64"
#define LATPUT_ARCH_TIMER "cntvct"
#define LATPUT_ARCH_COUNTER "pmccntr"
#define LATPUT_ARCH_USER_ACCESS_SETTING "sysctl kernel.perf_user_access=1"

typedef long double latput_binary128;

enum {
    /* Bit 0 would ask for 64 bits, which ordinary counters refuse on Neoverse N1. */
    LATPUT_ARCH_USER_ACCESS_CONFIG1 = 2,
    LATPUT_ARCH_CALL_REACH = 120 << 20,
    LATPUT_ARCH_INSTRUCTION_BYTES = 4,
    LATPUT_ARCH_INTEGER_ARGUMENTS = 8,
    LATPUT_ARCH_VECTOR_RESULTS = 4,
    LATPUT_ARCH_RESULT_ADDRESS = 8, /* the argument register for a result in memory: x8 */
    /* AAPCS64 has no argument extended. A bool is a whole byte, though. */
    LATPUT_ARCH_EXTENDED_BYTES = 1,
};

/* The registers of a timing loop. See emit.h. */
enum {
    LATPUT_STACK_POINTER = 31,
    LATPUT_FRAME_POINTER = 19,
    LATPUT_ZERO = 20,
    LATPUT_FIRST_KEPT = 22,
    LATPUT_TOKEN = 9,
    LATPUT_SCRATCH = 10,
    LATPUT_VECTOR_TOKEN = 24,
    LATPUT_VECTOR_SCRATCH = 25,
    LATPUT_FIRST_SPARE_VECTOR = 20,
};

static inline uint64_t latput_arch_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
    return ticks;
}
