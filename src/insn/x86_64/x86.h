/* What the x86-64 files share about a form. */
#pragma once

#include "insn/isa.h"

#include <Zydis/Zydis.h>

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

enum { NO_OPERAND = -1 };

/* A form's `encoding`. */
typedef struct {
    ZydisEncoderRequest request;
    /* For each of the request's operands, which of the form's are its register or base, and its
     * index. */
    int register_operand[ZYDIS_ENCODER_MAX_OPERANDS], index_operand[ZYDIS_ENCODER_MAX_OPERANDS];
    int order;         /* of its group in the table */
    int memory_stride; /* bytes from one slot to the next */
    int stack_bytes;   /* what one instance adds to the stack pointer */
    int vector_bits;   /* of its widest vector register */
    gboolean uses_avx; /* so the code around it must not be legacy SSE */
    gboolean reads_flags;
    const char *condition; /* tests a flag that it writes */
} Encoding;

gboolean x86_decode(const guint8 *code, size_t length, Decoded *decoded);
gboolean x86_make_request(const Decoded *decoded, ZydisEncoderRequest *request);
gboolean x86_can_encode(const ZydisEncoderRequest *request);

/* The number is -1 for a register that the planner does not know. */
Register x86_register_from(ZydisRegister reg);

/* AS_TYPED keeps a register that is named twice as one. */
Form *x86_form_new(const Decoded *decoded, gboolean as_typed);

/* "vaddps zmm{k}, zmm, m512" */
char *x86_form_name(const Decoded *decoded);

/* Whether the visible operand at INDEX, or its address, can be encoded with other registers. */
gboolean x86_can_rename(const Decoded *decoded, int index);

/* The register of LIKE's size and kind that has NUMBER. */
ZydisRegister x86_renumber(ZydisRegister like, int number);

/* What OPERAND, a register or memory, should hold. POSITION counts the visible operands from 1. */
void x86_choose_values(const Decoded *decoded, const ZydisDecodedOperand *operand, int position,
                       guint64 values[VALUE_SETS]);
void x86_name_values(const Decoded *decoded, const char *names[VALUE_SETS]);

struct x86_extension {
    const char *name;
    int order;        /* in the table; -1 for one that the table leaves out */
    gboolean missing; /* known to be; of the others a fault will tell */
};
struct x86_extension x86_extension_of(ZydisISASet set);

/* Adds to NAMES the mnemonics, in lower case, that a cell such as "PADD/SUB(U)SB/W" stands for. */
void x86_expand_mnemonics(const char *cell, GHashTable *known, GPtrArray *names);

/* Whether a table's operand CELL describes the form called NAME. */
enum strictness { LITERAL, USUAL, LOOSE };
gboolean x86_operands_fit(const char *cell, const char *name, enum strictness strictness);
