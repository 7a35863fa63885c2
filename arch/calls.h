/* What an architecture supplies for calling functions: a stub to watch callers with, and the
 * pieces of a timing loop as machine code. */
#pragma once

#include "call/convention.h"

/* The stubs in calls.S rely on this layout. */
struct latput_registers {
    unsigned char vectors[8][64];
    uint64_t integers[9]; /* in argument order, and in result order on the way back */
    const unsigned char *stack;
};

/* Stands in for a function, with vector registers this wide: hands its argument registers to
 * latput_captured, and returns what that leaves there, and as many x87 values as it says. */
void (*latput_arch_stub(unsigned vector_bytes))(void);
unsigned latput_captured(struct latput_registers *registers);

struct latput_probe {
    size_t result_bytes;
    size_t x87_left;
};

/* Runs CALLER with all other registers, and the stack around its frame, zeroed. */
struct latput_probe latput_arch_probe(void (*stub)(void), const void *row, void *result,
                                      latput_caller *caller);

/* Machine code being written where it will run. */
struct latput_code {
    unsigned char *at;
    const struct latput_convention *convention;
};

/* The loop has a token in each register file: a zero that depends on the last result. It walks
 * over frames, whose offsets these functions take from the current position. */
void latput_emit_enter(struct latput_code *code);
void latput_emit_leave(struct latput_code *code);

/* A loop that runs while at least CALLS calls are left. The first returns what the second needs. */
unsigned char *latput_emit_loop_top(struct latput_code *code);
void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes);

/* Loads SLOT from the frame at FRAME; if LINKED, it waits for its file's token. */
void latput_emit_argument(struct latput_code *code, const struct latput_slot *slot, unsigned frame,
                          bool linked);
void latput_emit_stack_pointer(struct latput_code *code, struct latput_stack_pointer pointer);

/* A direct call; for a null TARGET, a NOP in its place. */
void latput_emit_call(struct latput_code *code, const void *target);
void latput_emit_return(struct latput_code *code);
void latput_emit_drop_x87(struct latput_code *code, unsigned count);

/* Where a token comes from. INDEX is a result register's number, an offset on the stack or, for
 * LATPUT_MEMORY, the offset in the frame of an address. */
struct latput_origin {
    enum latput_file file;
    unsigned index;
};

/* Makes the token that slots in file TO wait for. An x87 origin is popped. */
void latput_emit_token(struct latput_code *code, struct latput_origin origin, unsigned frame,
                       enum latput_file to);

/* Makes that token from the argument in SLOT instead, with as many instructions, as if a function
 * of no cost had passed it on to ORIGIN. One instruction stands for the call. */
void latput_emit_token_alone(struct latput_code *code, struct latput_origin origin, unsigned frame,
                             const struct latput_slot *slot);

/* Delays the token for FILE by one multiplication. */
void latput_emit_delay(struct latput_code *code, enum latput_file file);
