/* What an architecture supplies for writing timing loops as machine code.
 *
 * A loop walks over frames of arguments with LATPUT_FRAME_POINTER, and has LATPUT_STACK_BYTES at
 * LATPUT_STACK_POINTER. LATPUT_ZERO is a zero that the core cannot know. The two tokens start at
 * zero; they and the two scratch registers carry no argument, and calls may change them. Calls keep
 * LATPUT_KEPT_REGISTERS from LATPUT_FIRST_KEPT on, which are free for any use. */
#pragma once

#include "abi.h"

enum { LATPUT_KEPT_REGISTERS = 2 };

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

/* What a variadic function must be told of a call with that many VECTORS of arguments. */
void latput_emit_variadic(struct latput_code *code, unsigned vectors);

/* A direct call; for a null TARGET, a NOP in its place. */
void latput_emit_call(struct latput_code *code, const void *target);
void latput_emit_return(struct latput_code *code);

/* Nothing after it starts until all before it has its results. */
void latput_emit_fence(struct latput_code *code);

/* Whatever it takes to leave a RESULT unread. */
void latput_emit_discard(struct latput_code *code, struct latput_operand result);
