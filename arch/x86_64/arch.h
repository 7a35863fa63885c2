#pragma once

#include "backend.h"

#define LATPUT_ARCH_NAME "x86_64"
#define LATPUT_ARCH_TIMER "rdtsc"
#define LATPUT_ARCH_COUNTER "rdpmc"
#define LATPUT_ARCH_USER_ACCESS_SETTING "echo 1 > /sys/bus/event_source/devices/cpu/rdpmc"

typedef __float128 latput_binary128;

enum {
    LATPUT_ARCH_USER_ACCESS_CONFIG1 = 0,
    LATPUT_ARCH_CALL_REACH = 1 << 30,
    LATPUT_ARCH_INSTRUCTION_BYTES = 15, /* at most */
    LATPUT_ARCH_INTEGER_ARGUMENTS = 6,
    LATPUT_ARCH_VECTOR_RESULTS = 2,
    LATPUT_ARCH_RESULT_ADDRESS = 0, /* the argument register for a result in memory: rdi */
    /* Of a narrower integer argument. The psABI promises less, but clang's code counts on it. */
    LATPUT_ARCH_EXTENDED_BYTES = 4,
};

/* The registers of a timing loop. See emit.h. */
enum {
    LATPUT_STACK_POINTER = 4, /* rsp */
    LATPUT_FRAME_POINTER = 3, /* rbx */
    LATPUT_ZERO = 12,
    LATPUT_FIRST_KEPT = 14,
    LATPUT_TOKEN = 11,
    LATPUT_SCRATCH = 10,
    LATPUT_VECTOR_TOKEN = 8,
    LATPUT_VECTOR_SCRATCH = 9,
    LATPUT_FIRST_SPARE_VECTOR = 12,
};

/* lfence, not cpuid, which traps under a hypervisor. Linux makes it serializing on AMD too. */
static inline uint64_t latput_arch_ticks(void)
{
    uint32_t low, high;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}
