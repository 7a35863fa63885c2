/* What an architecture supplies for writing timing loops as machine code.
 *
 * A loop walks over frames of arguments with LATPUT_FRAME_POINTER, and has LATPUT_STACK_BYTES at
 * LATPUT_STACK_POINTER. LATPUT_ZERO is a zero that the core cannot know. The two tokens start at
 * zero; they and the two scratch registers carry no argument, and calls may change them. Calls keep
 * LATPUT_KEPT_REGISTERS from LATPUT_FIRST_KEPT on, which are free for any use. A loop may also
 * change LATPUT_SPARE_VECTORS from LATPUT_FIRST_SPARE_VECTOR on. */
#pragma once

#include "abi.h"

enum { LATPUT_KEPT_REGISTERS = 2, LATPUT_SPARE_VECTORS = 4 };

struct latput_code {
    unsigned char *at, *end; /* writing stops at the end, but `at` goes on */
    unsigned vector_bytes;
    unsigned skew; /* of a loop's body from a cache line: a multiple of 4 */
};

static inline void latput_emit_bytes(struct latput_code *code, const void *bytes, size_t count)
{
    if (code->at + count <= code->end)
        memcpy(code->at, bytes, count);
    code->at += count;
}

/* The two ends of a latput_loop. */
void latput_emit_enter(struct latput_code *code);
void latput_emit_leave(struct latput_code *code);

/* A loop that runs while at least CALLS calls are left. The first returns what the second needs. */
unsigned char *latput_emit_loop_top(struct latput_code *code);
void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes);

/* At most one operand is memory. An integer of under four BYTES is extended to four. */
void latput_emit_move(struct latput_code *code, struct latput_operand to,
                      struct latput_operand from, unsigned bytes, bool is_signed);

/* On two registers of one file. A vector is multiplied as floats. */
enum latput_operation { LATPUT_AND, LATPUT_OR, LATPUT_MULTIPLY, LATPUT_CLEAR };
void latput_emit_operation(struct latput_code *code, enum latput_operation operation,
                           struct latput_operand to, struct latput_operand from);

void latput_emit_address(struct latput_code *code, struct latput_operand to,
                         struct latput_operand memory);

/* An ELF relocation in a function, by its type. */
struct latput_fixup {
    uint32_t offset, type;
};

/* A function that ends in its only return, and that nothing else leads into. */
struct latput_body {
    size_t bytes;
    const struct latput_fixup *fixups;
    size_t fixup_count;
    bool uses_stack;
    bool is_plain; /* it has no branch or division, and reads no memory but constants */
    uint32_t vectors_named, vectors_written; /* a bit for each register */
};

enum { LATPUT_MOST_BODY_BYTES = 8192 };

/* In place of a call, the BODY of FUNCTION. False if a fixup is of a kind that cannot move. */
bool latput_emit_body(struct latput_code *code, const void *function,
                      const struct latput_body *body);

/* What a variadic function must be told of a call with that many VECTORS of arguments. */
void latput_emit_variadic(struct latput_code *code, unsigned vectors);

/* A direct call; for a null TARGET, a NOP in its place. */
void latput_emit_call(struct latput_code *code, const void *target);
void latput_emit_return(struct latput_code *code);

/* Nothing after it starts until all before it has its results. */
void latput_emit_fence(struct latput_code *code);

/* Whatever it takes to leave a RESULT unread. */
void latput_emit_discard(struct latput_code *code, struct latput_operand result);
