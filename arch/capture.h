/* What an architecture supplies for watching a compiled caller make a call. */
#pragma once

#include "abi.h"

/* In every register and stack word that the caller has not written. capture.S repeats it. */
#define LATPUT_POISON 0x7ff5a3c96e1d4b87

/* The stubs in capture.S rely on this layout. */
struct latput_registers {
    unsigned char vectors[8][64];
    uint64_t integers[9]; /* in argument order, and in result order on the way back */
    const unsigned char *stack;
    uint64_t variadic_count; /* where a variadic call has one: x86-64 only */
};

/* Stands in for a function: hands its argument registers to latput_captured, and returns what that
 * leaves there, and as many values in LATPUT_OTHER_FILE as it says. */
void latput_arch_stub(void);
unsigned latput_captured(struct latput_registers *registers);

struct latput_probe {
    const unsigned char *stack; /* where the caller's frame ends */
    size_t others_taken;        /* of two values in LATPUT_OTHER_FILE */
    size_t result_bytes;
};

/* Runs CALLER(stub, ROW, RESULT) with all other registers, and the stack below, poisoned. */
void latput_arch_probe(struct latput_probe *probe, const void *row, void *result,
                       size_t (*caller)(void (*)(void), const void *, void *));
