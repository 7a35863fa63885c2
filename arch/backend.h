/* What an architecture supplies for timing. Each arch.h includes this and adds its inline timer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef void latput_loop(size_t iterations, void *data);

/* Instructions in one iteration of each of the next three loops. */
enum { LATPUT_CHAIN_LENGTH = 120 };

/* Dependent register-to-register additions: the unit, one cycle each. */
latput_loop latput_arch_unit_chain;
/* Dependent multiplications, which must come out a whole number of units. */
latput_loop latput_arch_second_chain;
/* NOPs at the core's full width, which an SMT sibling halves. */
latput_loop latput_arch_width_canary;

/* Slow chains between ever longer runs of NOPs. They overlap as far as the reorder window reaches,
 * and a sibling takes half of that window however little it issues. Whatever the window's size,
 * some of the runs fit the whole and not the half. */
latput_loop latput_arch_window_canary;

/* The hardware counter that perf_event's page calls INDEX + 1, between fences. */
uint64_t latput_arch_read_counter(uint32_t index);

/* Empties the return-address predictor. The kernel leaves it full of dummy entries after a system
 * call or an interrupt, and until they are gone every call costs a Zen core up to six cycles more.
 */
void latput_arch_clear_returns(void);

/* Evicts a range from every cache level. */
void latput_arch_flush(const void *start, size_t bytes);

struct latput_core {
    char model[64];
    const char *name; /* of the microarchitecture, or "unknown" */
    unsigned width; /* NOPs per cycle that it surely sustains alone; 0 if unknown or without SMT */
    char hypervisor[16]; /* empty if none shows */
};

/* What a core's identification registers hold. */
struct latput_core_id {
    uint32_t signature; /* CPUID leaf 1's EAX, or MIDR_EL1 */
    char vendor[13];    /* where the signature has none */
    unsigned type;      /* where the cores of a hybrid part share a signature */
};

/* A core of which only the name and width are filled in. Reads no hardware. */
struct latput_core latput_arch_look_up_core(const struct latput_core_id *id);

/* Describes the core that the thread runs on. */
void latput_arch_identify(struct latput_core *core);

/* Differs between the kinds of core in one machine. */
uint64_t latput_arch_core_kind(void);
