/* The pieces of a timing loop in x86-64 machine code. See calls.h.
 *
 * rbx walks the frames, r13 counts the calls left and r12 is a zero that the core cannot know.
 * The tokens are r11 and vector register 8; r10 is scratch. */
#include "calls.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13 };
enum { FRAMES = RBX, ZERO = R12, LEFT = R13, TOKEN = R11, SCRATCH = R10, VECTOR_TOKEN = 8 };

/* The stack holds the arguments, then a result in memory, then our one spill. */
enum { SPILL = LATPUT_STACK_BYTES + LATPUT_MAX_VALUE_BYTES, STACK_BYTES = SPILL + 64 };

/* Opcodes; those above 0xff start with 0x0f. */
enum {
    OR = 0x0b,
    AND = 0x23,
    XOR = 0x33,
    IMMEDIATE = 0x81,
    STORE = 0x89,
    MOV = 0x8b,
    LEA = 0x8d,
    X87_M80 = 0xdb,
    X87_M64 = 0xdf,
    MOVUPS = 0xf10,
    ANDPS = 0xf54,
    ORPS = 0xf56,
    XORPS = 0xf57,
    MULPS = 0xf59,
    TO_VECTOR = 0xf6e,
    FROM_VECTOR = 0xf7e,
    IMUL = 0xfaf,
    MOVZX_BYTE = 0xfb6,
};
/* What the register field means under IMMEDIATE and the x87 opcodes. */
enum { ADD_TO = 0, AND_TO = 4, SUB_FROM = 5, COMPARE = 7, LOAD_X87 = 5, STORE_X87 = 7 };

static const unsigned argument_registers[] = {RDI, RSI, RDX, RCX, R8, R9};
static const unsigned result_registers[] = {RAX, RDX};

struct operand {
    unsigned number; /* a register, or the base of an address */
    bool memory;
    unsigned displacement;
};

static struct operand in_register(unsigned number)
{
    return (struct operand){.number = number};
}

static struct operand at(unsigned base, unsigned displacement)
{
    return (struct operand){base, true, displacement};
}

static void put(struct latput_code *code, const void *bytes, size_t count)
{
    code->at = mempcpy(code->at, bytes, count);
}

#define BYTES(code, ...) \
    put(code, (const unsigned char[]){__VA_ARGS__}, sizeof((const unsigned char[]){__VA_ARGS__}))

static void put_32(struct latput_code *code, int32_t value)
{
    put(code, &value, sizeof value);
}

static void put_operands(struct latput_code *code, unsigned reg, struct operand other,
                         bool may_be_short)
{
    bool is_short = may_be_short && other.displacement < 128;
    unsigned mode = !other.memory ? 0xc0 : is_short ? 0x40 : 0x80;

    BYTES(code, mode | (reg & 7) << 3 | (other.number & 7));
    if (other.memory && (other.number & 7) == RSP)
        BYTES(code, 0x24);
    if (other.memory)
        put(code, &other.displacement, is_short ? 1 : 4);
}

static void legacy(struct latput_code *code, bool wide, unsigned opcode, unsigned reg,
                   struct operand other)
{
    unsigned rex = wide << 3 | (reg >> 3) << 2 | other.number >> 3;
    if (rex)
        BYTES(code, 0x40 | rex);
    if (opcode > 0xff)
        BYTES(code, 0x0f);
    BYTES(code, opcode & 0xff);
    put_operands(code, reg, other, true);
}

static void integer(struct latput_code *code, unsigned opcode, unsigned reg, struct operand other)
{
    legacy(code, true, opcode, reg, other);
}

static void immediate(struct latput_code *code, unsigned operation, unsigned reg, int32_t value)
{
    integer(code, IMMEDIATE, operation, in_register(reg));
    put_32(code, value);
}

struct vector_form {
    unsigned opcode, bytes;
    enum { PLAIN, PREFIX_66, PREFIX_F3 } prefix;
    bool wide, reads_reg;
};

/* SSE, unless the signature has wider vectors: mixing the two costs cycles on some cores. */
static void vector(struct latput_code *code, struct vector_form form, unsigned reg,
                   struct operand other)
{
    unsigned extensions = (~reg & 8) << 4 | 0x40 | (~other.number & 8) << 2;
    unsigned source = form.wide << 7 | (form.reads_reg ? ~reg & 15 : 15) << 3 | form.prefix;

    if (code->convention->vector_bytes == 16) {
        if (form.prefix != PLAIN)
            BYTES(code, form.prefix == PREFIX_66 ? 0x66 : 0xf3);
        legacy(code, form.wide, form.opcode, reg, other);
        return;
    }
    if (form.bytes == 64)
        BYTES(code, 0x62, extensions | 0x11, source | 4, 0x48, form.opcode & 0xff);
    else
        BYTES(code, 0xc4, extensions | 1, source | (form.bytes == 32) << 2, form.opcode & 0xff);
    put_operands(code, reg, other, form.bytes < 64); /* EVEX scales short displacements */
}

static void combine(struct latput_code *code, unsigned opcode, unsigned reg, unsigned other)
{
    struct vector_form form = {opcode, code->convention->vector_bytes, .reads_reg = true};
    vector(code, form, reg, in_register(other));
}

static void load_vector(struct latput_code *code, unsigned reg, struct operand from, unsigned bytes)
{
    struct vector_form form = {MOVUPS, .bytes = bytes};
    if (bytes == 8)
        form = (struct vector_form){FROM_VECTOR, .prefix = PREFIX_F3}; /* movq */
    if (bytes == 4)
        form = (struct vector_form){TO_VECTOR, .prefix = PREFIX_66}; /* movd */
    vector(code, form, reg, from);
}

static void cross(struct latput_code *code, unsigned opcode, unsigned vector_reg, unsigned reg)
{
    vector(code, (struct vector_form){opcode, .prefix = PREFIX_66, .wide = true}, vector_reg,
           in_register(reg));
}

static void clear_upper_lanes(struct latput_code *code)
{
    if (code->convention->vector_bytes > 16)
        BYTES(code, 0xc5, 0xf8, 0x77); /* vzeroupper */
}

void latput_emit_enter(struct latput_code *code)
{
    BYTES(code, 0xf3, 0x0f, 0x1e, 0xfa);             /* endbr64 */
    BYTES(code, 0x55, 0x53, 0x41, 0x54, 0x41, 0x55); /* push rbp, rbx, r12, r13 */
    integer(code, MOV, RBP, in_register(RSP));
    immediate(code, SUB_FROM, RSP, STACK_BYTES);
    immediate(code, AND_TO, RSP, -64);
    integer(code, MOV, LEFT, in_register(RDI));
    integer(code, MOV, FRAMES, in_register(RSI));
    integer(code, MOV, ZERO, in_register(RSP));
    immediate(code, AND_TO, ZERO, 1);
    integer(code, MOV, TOKEN, in_register(ZERO));
    clear_upper_lanes(code);
    combine(code, XORPS, VECTOR_TOKEN, VECTOR_TOKEN);
}

void latput_emit_leave(struct latput_code *code)
{
    clear_upper_lanes(code);
    integer(code, MOV, RSP, in_register(RBP));
    BYTES(code, 0x41, 0x5d, 0x41, 0x5c, 0x5b, 0x5d); /* pop r13, r12, rbx, rbp */
    latput_emit_return(code);
}

enum { JUMP = 0xe9, JUMP_BYTES = 5 };

/* Entered by a jump to the test at its end, which also skips the padding. */
unsigned char *latput_emit_loop_top(struct latput_code *code)
{
    unsigned char *jump = code->at;
    code->at = (unsigned char *)latput_round_up((uintptr_t)jump + JUMP_BYTES, 64);
    return jump;
}

void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes)
{
    unsigned char *body = (unsigned char *)latput_round_up((uintptr_t)top + JUMP_BYTES, 64);
    struct latput_code entry = {top, code->convention};

    immediate(code, ADD_TO, FRAMES, (int32_t)(calls * frame_bytes));
    BYTES(&entry, JUMP);
    put_32(&entry, (int32_t)(code->at - top - JUMP_BYTES));
    immediate(code, SUB_FROM, LEFT, (int32_t)calls);
    BYTES(code, 0x0f, 0x83); /* jae */
    put_32(code, (int32_t)(body - code->at - 4));
    immediate(code, ADD_TO, LEFT, (int32_t)calls);
}

void latput_emit_argument(struct latput_code *code, const struct latput_slot *slot, unsigned frame,
                          bool linked)
{
    struct operand value = at(FRAMES, frame + slot->offset);

    if (slot->file == LATPUT_VECTOR) {
        load_vector(code, slot->index, value, slot->bytes);
        if (linked)
            combine(code, ORPS, slot->index, VECTOR_TOKEN);
        return;
    }
    unsigned reg = slot->file == LATPUT_STACK ? SCRATCH : argument_registers[slot->index];
    integer(code, MOV, reg, value);
    if (linked)
        integer(code, OR, reg, in_register(TOKEN));
    if (slot->file == LATPUT_STACK)
        integer(code, STORE, SCRATCH, at(RSP, slot->index));
}

void latput_emit_stack_pointer(struct latput_code *code, struct latput_stack_pointer pointer)
{
    integer(code, LEA, argument_registers[pointer.index], at(RSP, pointer.offset));
}

/* A variadic function reads al as the number of vector arguments. */
static void count_vectors(struct latput_code *code)
{
    BYTES(code, 0xb8); /* mov eax */
    put_32(code, (int32_t)code->convention->vector_arguments);
}

void latput_emit_call(struct latput_code *code, const void *target)
{
    count_vectors(code);
    if (!target) {
        BYTES(code, 0x0f, 0x1f, 0x44, 0, 0);
        return;
    }
    BYTES(code, 0xe8);
    put_32(code, (int32_t)((intptr_t)target - (intptr_t)code->at - 4));
}

void latput_emit_return(struct latput_code *code)
{
    BYTES(code, 0xc3);
}

void latput_emit_drop_x87(struct latput_code *code, unsigned count)
{
    while (count-- > 0)
        BYTES(code, 0xdd, 0xd8); /* fstp st0 */
}

static void token_from_register(struct latput_code *code, enum latput_file from, unsigned reg,
                                enum latput_file to)
{
    if (from == LATPUT_VECTOR && to == LATPUT_VECTOR) {
        combine(code, XORPS, VECTOR_TOKEN, VECTOR_TOKEN);
        combine(code, ANDPS, VECTOR_TOKEN, reg);
        return;
    }
    if (from == LATPUT_VECTOR) {
        cross(code, FROM_VECTOR, reg, SCRATCH);
        reg = SCRATCH;
    }
    integer(code, MOV, TOKEN, in_register(ZERO));
    integer(code, AND, TOKEN, in_register(reg));
    if (to == LATPUT_VECTOR)
        cross(code, TO_VECTOR, VECTOR_TOKEN, TOKEN);
}

enum { LOADED_VECTOR = 9 };

/* Loads no more than the function can have written in one store, which is then forwarded. */
static unsigned load_origin(struct latput_code *code, struct latput_origin origin, unsigned frame,
                            enum latput_file to)
{
    struct operand word = at(RSP, origin.index);

    if (origin.file == LATPUT_MEMORY) {
        integer(code, MOV, SCRATCH, at(FRAMES, frame + origin.index));
        word = at(SCRATCH, 0);
    }
    if (to == LATPUT_VECTOR) {
        load_vector(code, LOADED_VECTOR, word, 4);
        return LOADED_VECTOR;
    }
    integer(code, MOVZX_BYTE, SCRATCH, word);
    return SCRATCH;
}

void latput_emit_token(struct latput_code *code, struct latput_origin origin, unsigned frame,
                       enum latput_file to)
{
    if (origin.file == LATPUT_INTEGER) {
        token_from_register(code, origin.file, result_registers[origin.index], to);
    } else if (origin.file == LATPUT_VECTOR) {
        token_from_register(code, origin.file, origin.index, to);
    } else {
        /* x87 has no bitwise operations, so its link goes through memory. */
        if (origin.file == LATPUT_X87) {
            legacy(code, false, X87_M80, STORE_X87, at(RSP, SPILL));
            origin = (struct latput_origin){LATPUT_STACK, SPILL};
        }
        token_from_register(code, to, load_origin(code, origin, frame, to), to);
    }
}

static void pass_to_x87(struct latput_code *code, const struct latput_slot *slot)
{
    if (slot->file == LATPUT_STACK) {
        legacy(code, false, X87_M80, LOAD_X87, at(RSP, slot->index));
        return;
    }
    if (slot->file == LATPUT_VECTOR)
        vector(code, (struct vector_form){FROM_VECTOR, .prefix = PREFIX_66, .wide = true},
               slot->index, at(RSP, SPILL + 16));
    else
        integer(code, STORE, argument_registers[slot->index], at(RSP, SPILL + 16));
    legacy(code, false, X87_M64, LOAD_X87, at(RSP, SPILL + 16)); /* fild */
}

void latput_emit_token_alone(struct latput_code *code, struct latput_origin origin, unsigned frame,
                             const struct latput_slot *slot)
{
    enum latput_file from = origin.file, to = slot->file;
    bool loaded = from == LATPUT_MEMORY || from == LATPUT_STACK;
    unsigned reg = to == LATPUT_INTEGER ? argument_registers[slot->index] : slot->index;

    if (from == to && to != LATPUT_STACK) {
        latput_emit_call(code, NULL);
        token_from_register(code, from, reg, to);
        return;
    }
    if (loaded && to != LATPUT_STACK) {
        latput_emit_call(code, NULL);
        load_origin(code, origin, frame, to);
        token_from_register(code, to, reg, to);
        return;
    }
    count_vectors(code);
    if (loaded) {
        load_origin(code, origin, frame, to);
        integer(code, MOV, RAX, at(RSP, slot->index));
        origin = (struct latput_origin){LATPUT_INTEGER, 0};
    } else if (from == LATPUT_X87) {
        pass_to_x87(code, slot);
    } else if (to == LATPUT_STACK && from == LATPUT_VECTOR) {
        load_vector(code, origin.index, at(RSP, slot->index), 8);
    } else if (to == LATPUT_STACK) {
        integer(code, MOV, result_registers[origin.index], at(RSP, slot->index));
    } else if (to == LATPUT_VECTOR) {
        cross(code, FROM_VECTOR, reg, result_registers[origin.index]);
    } else {
        cross(code, TO_VECTOR, origin.index, reg);
    }
    latput_emit_token(code, origin, frame, to);
}

void latput_emit_delay(struct latput_code *code, enum latput_file file)
{
    if (file == LATPUT_VECTOR)
        combine(code, MULPS, VECTOR_TOKEN, VECTOR_TOKEN);
    else
        integer(code, IMUL, TOKEN, in_register(TOKEN));
}
