/* Each architecture's side of test_guard.c. */
#pragma once

#include "abi.h"

typedef void target(void);

/* What `record_entry` found, by the registers' numbers. */
struct entry_state {
    uint64_t integers[32], vectors[32][2], stack[16], carry;
};
extern struct entry_state seen;
target record_entry;

/* Inverts the byte at its first argument's offset from the start of the stack arguments. */
target flip_stack_byte;
/* Changes all the floating-point state that it can, and then reads address 0. */
target wreck_and_fault;

/* All that `wreck_and_fault` changes; and a way to make that differ from the default. */
uint64_t floating_state(void);
void toggle_flush_to_zero(void);

/* A bit for each register that a function may change, and the bytes of a char that it can trust. */
extern const uint32_t scratch_integers, scratch_vectors;
extern const unsigned char_bytes;

struct guard_case {
    target *function;
    bool keeps_vectors;
    const char *verdict;
};
extern const struct guard_case guard_cases[]; /* up to one without a function */
