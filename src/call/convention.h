/* Where a function's arguments and result travel, found by watching its compiled caller call a
 * stub. No C type is classified here: the compiler has done that. */
#pragma once

#include "measure/base.h"

enum {
    LATPUT_MAX_SLOTS = 64,
    LATPUT_MAX_ARGUMENTS = 32,
    LATPUT_MAX_VALUE_BYTES = 128, /* of an argument or a result */
    LATPUT_STACK_BYTES = 768,     /* of a caller's frame that is watched */
};

enum latput_file { LATPUT_INTEGER, LATPUT_VECTOR, LATPUT_STACK, LATPUT_X87, LATPUT_MEMORY };

/* A register or a word of the stack that carries an argument. */
struct latput_slot {
    enum latput_file file;
    unsigned index;  /* the argument register's number, or a byte offset on the stack */
    unsigned offset; /* in a frame */
    unsigned bytes;
    uint32_t arguments; /* those that it carries, a bit for each */
};

/* An integer register that points into the caller's stack: at a result, or at a copy. */
struct latput_stack_pointer {
    unsigned index, offset;
};

/* A frame holds the values of all slots for one call. */
struct latput_convention {
    struct latput_slot slots[LATPUT_MAX_SLOTS];
    size_t slot_count, frame_bytes;
    struct latput_stack_pointer pointers[9];
    size_t pointer_count;
    unsigned vector_bytes; /* 16, or more where the signature has wider vectors */
    unsigned vector_arguments;
    unsigned integer_results, vector_results; /* a bit for each register */
    unsigned x87_results;
    size_t result_bytes;
    bool result_in_memory;
};

/* An argument's place in a row, and a value that differs from zero in all its parts. */
struct latput_span {
    size_t offset, size;
    const void *pattern;
};

bool latput_convention_find(struct latput_convention *convention,
                            const struct latput_function *function,
                            const struct latput_span *arguments, size_t count,
                            struct latput_error *error);

/* Fills FRAME with what the caller passes for ROW. */
void latput_convention_pack(const struct latput_convention *convention,
                            const struct latput_function *function, const void *row, void *frame);
