/* The pieces of a timing loop in AArch64 machine code. See calls.h.
 *
 * x19 walks the frames, x21 counts the calls left and x20 is a zero that the core cannot know.
 * The tokens are x9 and v24; x10 and v25 are scratch. */
#include "calls.h"

enum { TOKEN = 9, SCRATCH = 10, FRAMES = 19, ZERO = 20, LEFT = 21, LR = 30, SP = 31 };
enum { VECTOR_TOKEN = 24, VECTOR_SCRATCH = 25 };
enum { STACK_BYTES = LATPUT_STACK_BYTES + LATPUT_MAX_VALUE_BYTES };

/* Instructions with all their operand fields zero. */
#define ADD_IMMEDIATE 0x91000000
#define SUB_IMMEDIATE 0xd1000000
#define SUBS_IMMEDIATE 0xf1000000
#define AND_ONE 0x92400000
#define AND 0x8a000000
#define ORR 0xaa000000
#define MUL 0x9b007c00
#define AND_16B 0x4e201c00
#define ORR_16B 0x4ea01c00
#define FMUL_4S 0x6e20dc00
#define FMOV_TO_VECTOR 0x9e670000
#define FMOV_FROM_VECTOR 0x9e660000
#define LDR_X 0xf9400000
#define STR_X 0xf9000000
#define LDRB 0x39400000
#define LDR_S 0xbd400000
#define LDR_D 0xfd400000
#define LDR_Q 0x3dc00000
#define B 0x14000000
#define BL 0x94000000
#define B_HS 0x54000002
#define NOP 0xd503201f
#define BTI_C 0xd503245f
#define RET 0xd65f03c0
#define ZERO_VECTOR 0x6f00e400

static void put(struct latput_code *code, uint32_t instruction)
{
    code->at = mempcpy(code->at, &instruction, sizeof instruction);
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

static void access(struct latput_code *code, uint32_t opcode, unsigned bytes, unsigned reg,
                   unsigned base, unsigned offset)
{
    immediate(code, opcode, reg, base, offset / bytes);
}

static uint32_t words_to(const struct latput_code *code, const void *target, unsigned bits)
{
    return (uint32_t)(((intptr_t)target - (intptr_t)code->at) / 4) & ((1U << bits) - 1);
}

static void each_saved(struct latput_code *code, uint32_t opcode)
{
    static const unsigned saved[] = {FRAMES, ZERO, LEFT, LR};
    for (unsigned i = 0; i < LATPUT_COUNT(saved); i++)
        access(code, opcode, 8, saved[i], SP, STACK_BYTES + 8 * i);
}

void latput_emit_enter(struct latput_code *code)
{
    put(code, BTI_C);
    immediate(code, SUB_IMMEDIATE, SP, SP, STACK_BYTES + 32);
    each_saved(code, STR_X);
    immediate(code, ADD_IMMEDIATE, LEFT, 0, 0);
    immediate(code, ADD_IMMEDIATE, FRAMES, 1, 0);
    immediate(code, ADD_IMMEDIATE, ZERO, SP, 0);
    three(code, AND_ONE, ZERO, ZERO, 0);
    three(code, AND, TOKEN, ZERO, ZERO);
    three(code, FMOV_TO_VECTOR, VECTOR_TOKEN, ZERO, 0);
}

void latput_emit_leave(struct latput_code *code)
{
    each_saved(code, LDR_X);
    immediate(code, ADD_IMMEDIATE, SP, SP, STACK_BYTES + 32);
    latput_emit_return(code);
}

static unsigned char *body_after(const unsigned char *top)
{
    return (unsigned char *)latput_round_up((uintptr_t)top + 4, 64);
}

/* Entered by a branch to the test at its end, which also skips the padding. */
unsigned char *latput_emit_loop_top(struct latput_code *code)
{
    unsigned char *top = code->at;
    code->at = body_after(top);
    return top;
}

void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes)
{
    struct latput_code entry = {top, code->convention};

    immediate(code, ADD_IMMEDIATE, FRAMES, FRAMES, calls * frame_bytes);
    put(&entry, B | words_to(&entry, code->at, 26));
    immediate(code, SUBS_IMMEDIATE, LEFT, LEFT, calls);
    put(code, B_HS | words_to(code, body_after(top), 19) << 5);
    immediate(code, ADD_IMMEDIATE, LEFT, LEFT, calls);
}

void latput_emit_argument(struct latput_code *code, const struct latput_slot *slot, unsigned frame,
                          bool linked)
{
    unsigned reg = slot->file == LATPUT_STACK ? SCRATCH : slot->index;
    bool vector = slot->file == LATPUT_VECTOR;
    uint32_t load = !vector ? LDR_X : slot->bytes == 8 ? LDR_D : LDR_Q;

    access(code, load, slot->bytes, reg, FRAMES, frame + slot->offset);
    if (linked)
        three(code, vector ? ORR_16B : ORR, reg, reg, vector ? VECTOR_TOKEN : TOKEN);
    if (slot->file == LATPUT_STACK)
        access(code, STR_X, 8, SCRATCH, SP, slot->index);
}

void latput_emit_stack_pointer(struct latput_code *code, struct latput_stack_pointer pointer)
{
    immediate(code, ADD_IMMEDIATE, pointer.index, SP, pointer.offset);
}

void latput_emit_call(struct latput_code *code, const void *target)
{
    put(code, target ? BL | words_to(code, target, 26) : NOP);
}

void latput_emit_return(struct latput_code *code)
{
    put(code, RET);
}

void latput_emit_drop_x87(struct latput_code *code, unsigned count)
{
    (void)code;
    (void)count;
}

static void token_from_register(struct latput_code *code, enum latput_file from, unsigned reg,
                                enum latput_file to)
{
    if (from == LATPUT_VECTOR && to == LATPUT_VECTOR) {
        put(code, ZERO_VECTOR | VECTOR_TOKEN);
        three(code, AND_16B, VECTOR_TOKEN, VECTOR_TOKEN, reg);
        return;
    }
    if (from == LATPUT_VECTOR) {
        three(code, FMOV_FROM_VECTOR, SCRATCH, reg, 0);
        reg = SCRATCH;
    }
    three(code, AND, TOKEN, reg, ZERO);
    if (to == LATPUT_VECTOR)
        three(code, FMOV_TO_VECTOR, VECTOR_TOKEN, TOKEN, 0);
}

static bool is_loaded(struct latput_origin origin)
{
    return origin.file == LATPUT_MEMORY || origin.file == LATPUT_STACK;
}

/* Loads no more than the function can have written in one store, which is then forwarded. */
static unsigned load_origin(struct latput_code *code, struct latput_origin origin, unsigned frame,
                            enum latput_file to)
{
    unsigned base = SP, offset = origin.index;

    if (origin.file == LATPUT_MEMORY) {
        access(code, LDR_X, 8, SCRATCH, FRAMES, frame + origin.index);
        base = SCRATCH;
        offset = 0;
    }
    if (to == LATPUT_VECTOR) {
        access(code, LDR_S, 4, VECTOR_SCRATCH, base, offset);
        return VECTOR_SCRATCH;
    }
    access(code, LDRB, 1, SCRATCH, base, offset);
    return SCRATCH;
}

void latput_emit_token(struct latput_code *code, struct latput_origin origin, unsigned frame,
                       enum latput_file to)
{
    if (is_loaded(origin))
        token_from_register(code, to, load_origin(code, origin, frame, to), to);
    else
        token_from_register(code, origin.file, origin.index, to);
}

void latput_emit_token_alone(struct latput_code *code, struct latput_origin origin, unsigned frame,
                             const struct latput_slot *slot)
{
    enum latput_file to = slot->file;

    if (is_loaded(origin))
        load_origin(code, origin, frame, to);
    if (to == LATPUT_STACK) {
        bool vector = origin.file == LATPUT_VECTOR;
        access(code, vector ? LDR_D : LDR_X, 8, 0, SP, slot->index);
        token_from_register(code, vector ? LATPUT_VECTOR : LATPUT_INTEGER, 0, to);
    } else if (is_loaded(origin) || origin.file == to) {
        put(code, NOP);
        token_from_register(code, to, slot->index, to);
    } else {
        three(code, to == LATPUT_VECTOR ? FMOV_FROM_VECTOR : FMOV_TO_VECTOR, origin.index,
              slot->index, 0);
        token_from_register(code, origin.file, origin.index, to);
    }
}

void latput_emit_delay(struct latput_code *code, enum latput_file file)
{
    if (file == LATPUT_VECTOR)
        three(code, FMUL_4S, VECTOR_TOKEN, VECTOR_TOKEN, VECTOR_TOKEN);
    else
        three(code, MUL, TOKEN, TOKEN, TOKEN);
}
