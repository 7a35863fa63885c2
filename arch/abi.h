/* C types as an ABI sees them, and where it puts a function's arguments and result. */
#pragma once

#include "arch.h"

enum {
    LATPUT_MAX_VALUE_BYTES = 128, /* of an argument, a result or a buffer's element */
    LATPUT_MAX_FIELDS = 128,
    LATPUT_MAX_SLOTS = 64,
    LATPUT_STACK_BYTES = 768, /* for the arguments of one call */
};

enum latput_kind {
    LATPUT_SIGNED,
    LATPUT_UNSIGNED,
    LATPUT_BOOL,
    LATPUT_POINTER,
    LATPUT_BINARY16,
    LATPUT_FLOAT,
    LATPUT_DOUBLE,
    LATPUT_LONG_DOUBLE,
    LATPUT_BINARY128,
};

/* A scalar, a vector's lane, or either within an aggregate. */
struct latput_field {
    uint8_t kind, offset, size;
    uint8_t vector_bytes; /* of the vector that it is a lane of */
    bool is_overlay;      /* in a union, after its first member: only the ABI cares */
};

enum latput_form { LATPUT_SCALAR, LATPUT_COMPLEX, LATPUT_LANES, LATPUT_AGGREGATE };

struct latput_type {
    uint8_t form;
    uint8_t size, alignment; /* a size of 0 is void */
    uint8_t field_count;
    struct latput_field fields[LATPUT_MAX_FIELDS];
};

static inline bool latput_is_floating(const struct latput_field *field)
{
    return field->kind >= LATPUT_BINARY16;
}

/* LATPUT_OTHER_FILE holds only results, and each must be read or discarded once, in order. */
enum latput_file { LATPUT_INTEGER, LATPUT_VECTOR, LATPUT_MEMORY, LATPUT_OTHER_FILE };

/* A register, or memory at an offset from an integer register. */
struct latput_operand {
    enum latput_file file;
    unsigned number, offset;
};

/* A piece of an argument or a result, and the register or stack word that carries it. */
struct latput_slot {
    struct latput_operand place;
    unsigned offset, bytes; /* in a call's frame of arguments, or in the result */
    unsigned argument;
    bool is_signed;
    bool is_stack_address; /* it carries the stack pointer plus `offset` */
    uint8_t defined_bytes; /* the low ones that the function may rely on; 0 for all `bytes` */
};

enum { LATPUT_RESULT = 31 }; /* as an argument's number */

struct latput_convention {
    struct latput_slot slots[LATPUT_MAX_SLOTS], results[4];
    unsigned slot_count, result_count;
    bool result_in_memory;
    bool keeps_vectors;    /* AArch64's vector calling convention; nothing elsewhere */
    unsigned vector_bytes; /* 16, or more where the signature has wider vectors */
    unsigned integers_used, vectors_used, stack_used, copies_used;
};

/* The result comes first. These two count slots past the limit, but do not store them. */
void latput_abi_add_result(struct latput_convention *convention, const struct latput_type *type);
void latput_abi_add_argument(struct latput_convention *convention, const struct latput_type *type,
                             struct latput_slot start);

/* The width of the widest vector registers that this CPU has. */
unsigned latput_arch_vector_bytes(void);

/* The registers that carry arguments, and results, in order. */
struct latput_operand latput_abi_argument(enum latput_file file, unsigned index);
struct latput_operand latput_abi_result(enum latput_file file, unsigned index);

static inline struct latput_operand latput_on_stack(unsigned offset)
{
    return (struct latput_operand){LATPUT_MEMORY, LATPUT_STACK_POINTER, offset};
}

static inline void latput_abi_add_slot(struct latput_convention *convention,
                                       struct latput_slot slot)
{
    if (convention->slot_count++ < LATPUT_MAX_SLOTS)
        convention->slots[convention->slot_count - 1] = slot;
}

/* The word of a value at OFFSET, for PLACE. A narrow integer is extended as compilers do. */
static inline struct latput_slot latput_abi_word(const struct latput_type *type,
                                                 struct latput_slot start, unsigned offset,
                                                 struct latput_operand place)
{
    bool is_narrow =
        type->form == LATPUT_SCALAR && type->size < 8 && !latput_is_floating(type->fields);
    unsigned left = type->size - offset;

    if (is_narrow && left < LATPUT_ARCH_EXTENDED_BYTES)
        left = LATPUT_ARCH_EXTENDED_BYTES;
    return (struct latput_slot){place,
                                start.offset + offset,
                                is_narrow ? type->size : 8,
                                start.argument,
                                is_narrow && type->fields->kind == LATPUT_SIGNED,
                                .defined_bytes = left < 8 ? left : 0};
}
