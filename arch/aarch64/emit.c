/* The pieces of a timing loop in AArch64 machine code. See emit.h. x21 counts the calls left. */
#include "emit.h"

#include <elf.h>

enum { LEFT = 21, LR = 30, SP = LATPUT_STACK_POINTER, XZR = 31 };

/* Instructions with all their operand fields zero. */
#define ADD_IMMEDIATE 0x91000000
#define SUB_IMMEDIATE 0xd1000000
#define SUBS_IMMEDIATE 0xf1000000
#define SHIFT_BY_12 0x00400000
#define AND_ONE 0x92400000
#define AND 0x8a000000
#define ORR 0xaa000000
#define EOR 0xca000000
#define MUL 0x9b007c00
#define SBFM_W 0x13000000
#define UBFM_W 0x53000000
#define AND_16B 0x4e201c00
#define ORR_16B 0x4ea01c00
#define FMUL_4S 0x6e20dc00
#define ZERO_VECTOR 0x6f00e400
#define FMOV_TO_VECTOR 0x9e670000
#define FMOV_FROM_VECTOR 0x9e660000
#define STRB 0x39000000 /* the next four bits make every other access of it */
#define OF_VECTOR 0x04000000
#define LOAD 0x00400000
#define SIGNED_OR_QUAD 0x00800000
#define SIZE_SHIFT 30
#define B 0x14000000
#define BL 0x94000000
#define B_HS 0x54000002
#define NOP 0xd503201f
#define DSB_NSH 0xd503379f
#define ISB 0xd5033fdf
#define BTI_C 0xd503245f
#define RET 0xd65f03c0

static void put(struct latput_code *code, uint32_t instruction)
{
    latput_emit_bytes(code, &instruction, sizeof instruction);
}

static void three(struct latput_code *code, uint32_t opcode, unsigned to, unsigned a, unsigned b)
{
    put(code, opcode | b << 16 | a << 5 | to);
}

static void immediate(struct latput_code *code, uint32_t opcode, unsigned to, unsigned from,
                      unsigned value)
{
    put(code, opcode | value << 10 | from << 5 | to);
}

static void access(struct latput_code *code, uint32_t opcode, struct latput_operand reg,
                   struct latput_operand memory, unsigned bytes)
{
    opcode |= STRB | (reg.file == LATPUT_VECTOR ? OF_VECTOR : 0);
    opcode |= bytes == 16 ? SIGNED_OR_QUAD : (uint32_t)__builtin_ctz(bytes) << SIZE_SHIFT;
    immediate(code, opcode, reg.number, memory.number, memory.offset / bytes);
}

static uint32_t words_to(const struct latput_code *code, const void *target, unsigned bits)
{
    return (uint32_t)(((intptr_t)target - (intptr_t)code->at) / 4) & ((1U << bits) - 1);
}

static void each_saved(struct latput_code *code, uint32_t opcode)
{
    static const unsigned saved[] = {LATPUT_FRAME_POINTER, LATPUT_ZERO,           LEFT,
                                     LATPUT_FIRST_KEPT,    LATPUT_FIRST_KEPT + 1, LR};
    for (unsigned i = 0; i < sizeof saved / sizeof *saved; i++)
        access(code, opcode, (struct latput_operand){LATPUT_INTEGER, saved[i]},
               latput_on_stack(LATPUT_STACK_BYTES + 8 * i), 8);
}

void latput_emit_enter(struct latput_code *code)
{
    put(code, BTI_C);
    immediate(code, SUB_IMMEDIATE, SP, SP, LATPUT_STACK_BYTES + 48);
    each_saved(code, 0);
    immediate(code, ADD_IMMEDIATE, LEFT, 0, 0);
    immediate(code, ADD_IMMEDIATE, LATPUT_FRAME_POINTER, 1, 0);
    immediate(code, ADD_IMMEDIATE, LATPUT_ZERO, SP, 0);
    three(code, AND_ONE, LATPUT_ZERO, LATPUT_ZERO, 0);
    three(code, AND, LATPUT_TOKEN, LATPUT_ZERO, LATPUT_ZERO);
    three(code, FMOV_TO_VECTOR, LATPUT_VECTOR_TOKEN, LATPUT_ZERO, 0);
}

void latput_emit_leave(struct latput_code *code)
{
    each_saved(code, LOAD);
    immediate(code, ADD_IMMEDIATE, SP, SP, LATPUT_STACK_BYTES + 48);
    latput_emit_return(code);
}

static unsigned char *body_after(const struct latput_code *code, const unsigned char *top)
{
    return (unsigned char *)(((uintptr_t)top + 4 + 63) & -64) + code->skew;
}

/* Entered by a branch to the test at its end, which also skips the padding. */
unsigned char *latput_emit_loop_top(struct latput_code *code)
{
    unsigned char *top = code->at;
    code->at = body_after(code, top);
    return top;
}

void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes)
{
    const unsigned frames = LATPUT_FRAME_POINTER, step = calls * frame_bytes;
    struct latput_code entry = {top, code->end};

    if (step >> 12)
        immediate(code, ADD_IMMEDIATE | SHIFT_BY_12, frames, frames, step >> 12);
    immediate(code, ADD_IMMEDIATE, frames, frames, step & 0xfff);
    put(&entry, B | words_to(&entry, code->at, 26));
    immediate(code, SUBS_IMMEDIATE, LEFT, LEFT, calls);
    put(code, B_HS | words_to(code, body_after(code, top), 19) << 5);
    immediate(code, ADD_IMMEDIATE, LEFT, LEFT, calls);
}

void latput_emit_move(struct latput_code *code, struct latput_operand to,
                      struct latput_operand from, unsigned bytes, bool is_signed)
{
    if (from.file == LATPUT_MEMORY)
        access(code, is_signed && bytes < 4 ? LOAD | SIGNED_OR_QUAD : LOAD, to, from, bytes);
    else if (to.file == LATPUT_MEMORY)
        access(code, 0, from, to, bytes);
    else if (to.file != from.file)
        three(code, to.file == LATPUT_VECTOR ? FMOV_TO_VECTOR : FMOV_FROM_VECTOR, to.number,
              from.number, 0);
    else if (to.file == LATPUT_VECTOR)
        three(code, ORR_16B, to.number, from.number, from.number);
    else if (bytes < 4)
        immediate(code, is_signed ? SBFM_W : UBFM_W, to.number, from.number, 8 * bytes - 1);
    else
        three(code, ORR, to.number, XZR, from.number);
}

void latput_emit_operation(struct latput_code *code, enum latput_operation operation,
                           struct latput_operand to, struct latput_operand from)
{
    static const uint32_t opcodes[][2] = {{AND, AND_16B}, {ORR, ORR_16B}, {MUL, FMUL_4S}, {EOR}};

    if (operation == LATPUT_CLEAR && to.file == LATPUT_VECTOR)
        put(code, ZERO_VECTOR | to.number);
    else
        three(code, opcodes[operation][to.file], to.number, to.number, from.number);
}

void latput_emit_address(struct latput_code *code, struct latput_operand to,
                         struct latput_operand memory)
{
    immediate(code, ADD_IMMEDIATE, to.number, memory.number, memory.offset);
}

void latput_emit_variadic(struct latput_code *code, unsigned vectors)
{
    (void)code;
    (void)vectors;
}

void latput_emit_call(struct latput_code *code, const void *target)
{
    put(code, target ? BL | words_to(code, target, 26) : NOP);
}

/* The low twelve bits of an address are its own, wherever the code is. */
static bool move_fixup(unsigned char *place, uint32_t type, intptr_t from)
{
    const uint32_t adrp = 0x90000000, adrp_mask = 0x9f000000;
    const bool is_page = type == R_AARCH64_ADR_PREL_PG_HI21 || type == R_AARCH64_ADR_GOT_PAGE;
    const unsigned bits = is_page ? 21 : 26;
    uint32_t word;

    if (!is_page && type != R_AARCH64_CALL26 && type != R_AARCH64_JUMP26)
        return (type >= R_AARCH64_ADD_ABS_LO12_NC && type <= R_AARCH64_LDST8_ABS_LO12_NC) ||
               (type >= R_AARCH64_LDST16_ABS_LO12_NC && type <= R_AARCH64_LDST64_ABS_LO12_NC) ||
               type == R_AARCH64_LDST128_ABS_LO12_NC || type == R_AARCH64_LD64_GOT_LO12_NC;
    memcpy(&word, place, sizeof word);
    const int64_t half = (int64_t)1 << (bits - 1),
                  field = is_page ? (word >> 3 & 0x1ffffc) | (word >> 29 & 3) : word & 0x3ffffff;
    const int64_t moved =
        (field ^ half) - half -
        (is_page ? ((intptr_t)place >> 12) - (from >> 12) : ((intptr_t)place - from) / 4);
    /* A linker may have turned an adrp into something else. */
    if (moved < -half || moved >= half || (is_page && (word & adrp_mask) != adrp))
        return false;
    word = is_page ? (word & (adrp_mask | 31)) | ((uint32_t)moved & 3) << 29 |
                         ((uint32_t)moved & 0x1ffffc) << 3
                   : (word & ~0x3ffffffU) | ((uint32_t)moved & 0x3ffffff);
    memcpy(place, &word, sizeof word);
    return true;
}

bool latput_emit_body(struct latput_code *code, const void *function,
                      const struct latput_body *body)
{
    unsigned char *start = code->at;
    bool can_move = true;

    latput_emit_bytes(code, function, body->bytes - sizeof(uint32_t));
    for (size_t i = 0; i < body->fixup_count && code->at <= code->end; i++)
        can_move &= move_fixup(start + body->fixups[i].offset, body->fixups[i].type,
                               (intptr_t)function + body->fixups[i].offset);
    return can_move;
}

void latput_emit_return(struct latput_code *code)
{
    put(code, RET);
}

void latput_emit_fence(struct latput_code *code)
{
    put(code, DSB_NSH);
    put(code, ISB);
}

void latput_emit_discard(struct latput_code *code, struct latput_operand result)
{
    (void)code;
    (void)result;
}
