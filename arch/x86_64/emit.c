/* The pieces of a timing loop in x86-64 machine code. See emit.h. r13 counts the calls left. */
#include "emit.h"

#include <elf.h>

enum { RAX = 0, RSP = 4, RBP, RSI, RDI, LEFT = 13 };

/* The x87 stack reaches other registers only through memory, which follows the arguments. */
enum { X87_OUT = LATPUT_STACK_BYTES, X87_IN = X87_OUT + 16, STACK_BYTES = X87_OUT + 64 };

/* Opcodes; those above 0xff start with 0x0f. */
enum {
    OR = 0x0b,
    AND = 0x23,
    XOR = 0x33,
    IMMEDIATE = 0x81,
    STORE_BYTE = 0x88,
    STORE = 0x89,
    MOV = 0x8b,
    LEA = 0x8d,
    X87_M80 = 0xdb,
    X87_M64 = 0xdf,
    MOVUPS = 0xf10,
    STORE_UPS = 0xf11,
    MOVAPS = 0xf28,
    ANDPS = 0xf54,
    ORPS = 0xf56,
    XORPS = 0xf57,
    MULPS = 0xf59,
    TO_VECTOR = 0xf6e,
    FROM_VECTOR = 0xf7e,
    IMUL = 0xfaf,
    MOVZX_BYTE = 0xfb6, /* the next opcode takes a word */
    MOVSX_BYTE = 0xfbe,
};
/* What the register field means under IMMEDIATE and the x87 opcodes. */
enum { ADD_TO = 0, AND_TO = 4, SUB_FROM = 5, LOAD_X87 = 5, STORE_X87 = 7 };

static struct latput_operand in_register(unsigned number)
{
    return (struct latput_operand){LATPUT_INTEGER, number};
}

#define BYTES(code, ...)                                          \
    latput_emit_bytes(code, (const unsigned char[]){__VA_ARGS__}, \
                      sizeof((const unsigned char[]){__VA_ARGS__}))

static void put_32(struct latput_code *code, int32_t value)
{
    latput_emit_bytes(code, &value, sizeof value);
}

static void put_operands(struct latput_code *code, unsigned reg, struct latput_operand other,
                         bool may_be_short)
{
    bool is_memory = other.file == LATPUT_MEMORY, is_short = may_be_short && other.offset < 128;
    unsigned mode = !is_memory ? 0xc0 : is_short ? 0x40 : 0x80;

    BYTES(code, mode | (reg & 7) << 3 | (other.number & 7));
    if (is_memory && (other.number & 7) == RSP)
        BYTES(code, 0x24);
    if (is_memory)
        latput_emit_bytes(code, &other.offset, is_short ? 1 : 4);
}

/* The low bytes of rsi and rdi need a REX prefix, even an empty one. */
static void legacy(struct latput_code *code, unsigned bytes, unsigned opcode, unsigned reg,
                   struct latput_operand other)
{
    unsigned rex = (bytes == 8) << 3 | (reg >> 3) << 2 | other.number >> 3;
    if (rex || bytes == 1)
        BYTES(code, 0x40 | rex);
    if (opcode > 0xff)
        BYTES(code, 0x0f);
    BYTES(code, opcode & 0xff);
    put_operands(code, reg, other, true);
}

static void immediate(struct latput_code *code, unsigned operation, unsigned reg, int32_t value)
{
    legacy(code, 8, IMMEDIATE, operation, in_register(reg));
    put_32(code, value);
}

struct vector_form {
    unsigned opcode, bytes;
    enum { PLAIN, PREFIX_66, PREFIX_F3 } prefix;
    bool wide, reads_reg;
};

/* SSE, unless the signature has wider vectors: mixing the two costs cycles on some cores. */
static void vector(struct latput_code *code, struct vector_form form, unsigned reg,
                   struct latput_operand other)
{
    unsigned extensions = (~reg & 8) << 4 | 0x40 | (~other.number & 8) << 2;
    unsigned source = form.wide << 7 | (form.reads_reg ? ~reg & 15 : 15) << 3 | form.prefix;

    if (code->vector_bytes == 16) {
        if (form.prefix != PLAIN)
            BYTES(code, form.prefix == PREFIX_66 ? 0x66 : 0xf3);
        legacy(code, form.wide ? 8 : 4, form.opcode, reg, other);
        return;
    }
    if (form.bytes == 64)
        BYTES(code, 0x62, extensions | 0x11, source | 4, 0x48, form.opcode & 0xff);
    else
        BYTES(code, 0xc4, extensions | 1, source | (form.bytes == 32) << 2, form.opcode & 0xff);
    put_operands(code, reg, other, form.bytes < 64); /* EVEX scales short displacements */
}

static void clear_upper_lanes(struct latput_code *code)
{
    if (code->vector_bytes > 16)
        BYTES(code, 0xc5, 0xf8, 0x77); /* vzeroupper */
}

void latput_emit_enter(struct latput_code *code)
{
    const struct latput_operand token = {LATPUT_VECTOR, LATPUT_VECTOR_TOKEN};

    BYTES(code, 0xf3, 0x0f, 0x1e, 0xfa);             /* endbr64 */
    BYTES(code, 0x55, 0x53, 0x41, 0x54, 0x41, 0x55); /* push rbp, rbx, r12, r13 */
    BYTES(code, 0x41, 0x56, 0x41, 0x57);             /* push r14, r15 */
    legacy(code, 8, MOV, RBP, in_register(RSP));
    immediate(code, SUB_FROM, RSP, STACK_BYTES);
    immediate(code, AND_TO, RSP, -64);
    legacy(code, 8, MOV, LEFT, in_register(RDI));
    legacy(code, 8, MOV, LATPUT_FRAME_POINTER, in_register(RSI));
    legacy(code, 8, MOV, LATPUT_ZERO, in_register(RSP));
    immediate(code, AND_TO, LATPUT_ZERO, 1);
    legacy(code, 8, MOV, LATPUT_TOKEN, in_register(LATPUT_ZERO));
    clear_upper_lanes(code);
    latput_emit_operation(code, LATPUT_CLEAR, token, token);
}

void latput_emit_leave(struct latput_code *code)
{
    clear_upper_lanes(code);
    legacy(code, 8, MOV, RSP, in_register(RBP));
    BYTES(code, 0x41, 0x5f, 0x41, 0x5e);             /* pop r15, r14 */
    BYTES(code, 0x41, 0x5d, 0x41, 0x5c, 0x5b, 0x5d); /* pop r13, r12, rbx, rbp */
    latput_emit_return(code);
}

enum { JUMP = 0xe9, JUMP_BYTES = 5 };

static unsigned char *body_after(const struct latput_code *code, const unsigned char *top)
{
    return (unsigned char *)(((uintptr_t)top + JUMP_BYTES + 63) & -64) + code->skew;
}

/* Entered by a jump to the test at its end, which also skips the padding. */
unsigned char *latput_emit_loop_top(struct latput_code *code)
{
    unsigned char *top = code->at;
    code->at = body_after(code, top);
    return top;
}

void latput_emit_loop_end(struct latput_code *code, unsigned char *top, unsigned calls,
                          unsigned frame_bytes)
{
    struct latput_code entry = {top, code->end};

    immediate(code, ADD_TO, LATPUT_FRAME_POINTER, (int32_t)(calls * frame_bytes));
    BYTES(&entry, JUMP);
    put_32(&entry, (int32_t)(code->at - top - JUMP_BYTES));
    immediate(code, SUB_FROM, LEFT, (int32_t)calls);
    BYTES(code, 0x0f, 0x83); /* jae */
    put_32(code, (int32_t)(body_after(code, top) - code->at - 4));
    immediate(code, ADD_TO, LEFT, (int32_t)calls);
}

static void move_vector(struct latput_code *code, struct latput_operand to,
                        struct latput_operand from, unsigned bytes)
{
    bool loads = to.file == LATPUT_VECTOR;
    struct vector_form form = {loads ? TO_VECTOR : FROM_VECTOR, 0, PREFIX_66, bytes == 8};

    if (to.file == from.file)
        form = (struct vector_form){MOVAPS, bytes};
    else if (to.file == LATPUT_INTEGER || from.file == LATPUT_INTEGER)
        form.wide = true;
    else if (bytes > 8)
        form = (struct vector_form){loads ? MOVUPS : STORE_UPS, bytes};
    else if (bytes == 8 && loads)
        form = (struct vector_form){FROM_VECTOR, .prefix = PREFIX_F3}; /* movq */
    vector(code, form, loads ? to.number : from.number, loads ? from : to);
}

static void move_directly(struct latput_code *code, struct latput_operand to,
                          struct latput_operand from, unsigned bytes, bool is_signed)
{
    if (to.file == LATPUT_VECTOR || from.file == LATPUT_VECTOR) {
        move_vector(code, to, from, bytes);
    } else if (to.file == LATPUT_MEMORY) {
        if (bytes == 2)
            BYTES(code, 0x66);
        legacy(code, bytes, bytes == 1 ? STORE_BYTE : STORE, from.number, to);
    } else {
        unsigned extension = (is_signed ? MOVSX_BYTE : MOVZX_BYTE) + (bytes == 2);
        legacy(code, bytes, bytes < 4 ? extension : MOV, to.number, from);
    }
}

void latput_emit_move(struct latput_code *code, struct latput_operand to,
                      struct latput_operand from, unsigned bytes, bool is_signed)
{
    if (from.file == LATPUT_OTHER_FILE) {
        legacy(code, 4, X87_M80, STORE_X87,
               to.file == LATPUT_MEMORY ? to : latput_on_stack(X87_OUT));
        if (to.file != LATPUT_MEMORY)
            move_directly(code, to, latput_on_stack(X87_OUT), 4, false);
    } else if (to.file != LATPUT_OTHER_FILE) {
        move_directly(code, to, from, bytes, is_signed);
    } else if (from.file == LATPUT_MEMORY) {
        legacy(code, 4, X87_M80, LOAD_X87, from);
    } else {
        move_directly(code, latput_on_stack(X87_IN), from, 8, false);
        legacy(code, 4, X87_M64, LOAD_X87, latput_on_stack(X87_IN)); /* fild */
    }
}

void latput_emit_operation(struct latput_code *code, enum latput_operation operation,
                           struct latput_operand to, struct latput_operand from)
{
    static const unsigned opcodes[][2] = {{AND, ANDPS}, {OR, ORPS}, {IMUL, MULPS}, {XOR, XORPS}};
    const unsigned opcode = opcodes[operation][to.file];

    if (to.file == LATPUT_VECTOR)
        vector(code, (struct vector_form){opcode, code->vector_bytes, .reads_reg = true}, to.number,
               from);
    else
        legacy(code, 8, opcode, to.number, from);
}

void latput_emit_address(struct latput_code *code, struct latput_operand to,
                         struct latput_operand memory)
{
    legacy(code, 8, LEA, to.number, memory);
}

void latput_emit_variadic(struct latput_code *code, unsigned vectors)
{
    BYTES(code, 0xb8 + RAX); /* mov eax */
    put_32(code, (int32_t)vectors);
}

void latput_emit_call(struct latput_code *code, const void *target)
{
    if (!target) {
        BYTES(code, 0x0f, 0x1f, 0x44, 0, 0);
        return;
    }
    BYTES(code, 0xe8);
    put_32(code, (int32_t)((intptr_t)target - (intptr_t)code->at - 4));
}

static bool move_fixup(unsigned char *place, uint32_t type, intptr_t distance)
{
    int32_t displacement;

    if (type != R_X86_64_PC32 && type != R_X86_64_PLT32)
        return type == R_X86_64_64 || type == R_X86_64_32 || type == R_X86_64_32S ||
               type == R_X86_64_TPOFF32;
    memcpy(&displacement, place, sizeof displacement);
    if (__builtin_sub_overflow(displacement, distance, &displacement))
        return false;
    memcpy(place, &displacement, sizeof displacement);
    return true;
}

bool latput_emit_body(struct latput_code *code, const void *function,
                      const struct latput_body *body)
{
    bool can_move = true;

    /* The stack is as a call would have left it. */
    if (body->uses_stack)
        BYTES(code, 0x48, 0x8d, 0x64, 0x24, 0xf8); /* lea rsp, [rsp - 8] */
    unsigned char *start = code->at;
    latput_emit_bytes(code, function, body->bytes - 1);
    for (size_t i = 0; i < body->fixup_count && code->at <= code->end; i++)
        can_move &= move_fixup(start + body->fixups[i].offset, body->fixups[i].type,
                               (intptr_t)start - (intptr_t)function);
    if (body->uses_stack)
        BYTES(code, 0x48, 0x8d, 0x64, 0x24, 8);
    return can_move;
}

void latput_emit_return(struct latput_code *code)
{
    BYTES(code, 0xc3);
}

void latput_emit_fence(struct latput_code *code)
{
    BYTES(code, 0x0f, 0xae, 0xe8); /* lfence */
}

void latput_emit_discard(struct latput_code *code, struct latput_operand result)
{
    if (result.file == LATPUT_OTHER_FILE)
        BYTES(code, 0xdd, 0xd8); /* fstp st0 */
}
