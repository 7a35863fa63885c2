/* The System V AMD64 psABI's parameter passing (section 3.2.3). */
#include "abi.h"

struct latput_operand latput_abi_argument(enum latput_file file, unsigned index)
{
    static const unsigned integers[] = {7, 6, 2, 1, 8, 9}; /* rdi, rsi, rdx, rcx, r8, r9 */
    return (struct latput_operand){file, file == LATPUT_INTEGER ? integers[index] : index};
}

struct latput_operand latput_abi_result(enum latput_file file, unsigned index)
{
    return (struct latput_operand){file, file == LATPUT_INTEGER ? 2 * index : index}; /* rax, rdx */
}

unsigned latput_arch_vector_bytes(void)
{
    return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx") ? 32 : 16;
}

/* The registers that a value takes: none if it travels in memory. */
struct classes {
    unsigned count, bytes; /* of each */
    enum latput_file files[2];
};

static struct classes classify(const struct latput_type *type)
{
    struct classes classes = {(type->size + 7) / 8, 8, {LATPUT_VECTOR, LATPUT_VECTOR}};
    unsigned wide = 0, x87 = 0;

    for (const struct latput_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        if (field->offset % field->size != 0)
            return (struct classes){0};
        x87 += field->kind == LATPUT_LONG_DOUBLE;
        wide += field->vector_bytes == type->size ||
                (field->kind == LATPUT_BINARY128 && type->size == 16);
        if (!latput_is_floating(field) && field->vector_bytes < 8 && type->size <= 16)
            classes.files[field->offset / 8] =
                classes.files[(field->offset + field->size - 1) / 8] = LATPUT_INTEGER;
    }
    if (x87 == type->field_count && (type->size == 16 || type->form == LATPUT_COMPLEX))
        return (struct classes){x87, 16, {LATPUT_OTHER_FILE, LATPUT_OTHER_FILE}};
    if (wide == type->field_count && type->size >= 16 && type->size <= 64)
        return (struct classes){1, type->size, {LATPUT_VECTOR}};
    return x87 || type->size > 16 ? (struct classes){0} : classes;
}

static struct latput_slot piece(struct latput_convention *convention,
                                const struct latput_type *type, struct latput_slot start,
                                const struct classes *classes, unsigned index,
                                struct latput_operand place)
{
    struct latput_slot slot = latput_abi_word(type, start, index * classes->bytes, place);

    if (classes->bytes > 8)
        slot.bytes = classes->bytes;
    if (slot.bytes > convention->vector_bytes)
        convention->vector_bytes = slot.bytes;
    return slot;
}

void latput_abi_add_result(struct latput_convention *convention, const struct latput_type *type)
{
    struct classes classes = classify(type);
    unsigned used[LATPUT_OTHER_FILE + 1] = {0};

    *convention = (struct latput_convention){.vector_bytes = 16};
    convention->integers_used = convention->result_in_memory = type->size && !classes.count;
    for (unsigned i = 0; i < classes.count; i++)
        convention->results[convention->result_count++] =
            piece(convention, type, (struct latput_slot){.argument = LATPUT_RESULT}, &classes, i,
                  latput_abi_result(classes.files[i], used[classes.files[i]]++));
}

static struct latput_slot stack_word(const struct latput_type *type, struct latput_slot start,
                                     unsigned offset, unsigned stack_offset)
{
    struct latput_slot slot = latput_abi_word(type, start, offset, latput_on_stack(stack_offset));

    /* A long double has ten bytes, and then padding. */
    if (type->form != LATPUT_AGGREGATE && type->fields->kind == LATPUT_LONG_DOUBLE && offset % 16)
        slot.defined_bytes = 2;
    return slot;
}

void latput_abi_add_argument(struct latput_convention *convention, const struct latput_type *type,
                             struct latput_slot start)
{
    struct classes classes = classify(type);
    unsigned needed[LATPUT_OTHER_FILE + 1] = {0};

    for (unsigned i = 0; i < classes.count; i++)
        needed[classes.files[i]]++;
    if (classes.count > 0 && !needed[LATPUT_OTHER_FILE] &&
        convention->integers_used + needed[LATPUT_INTEGER] <= LATPUT_ARCH_INTEGER_ARGUMENTS &&
        convention->vectors_used + needed[LATPUT_VECTOR] <= 8) {
        for (unsigned i = 0; i < classes.count; i++) {
            unsigned *used = classes.files[i] == LATPUT_INTEGER ? &convention->integers_used
                                                                : &convention->vectors_used;
            latput_abi_add_slot(convention,
                                piece(convention, type, start, &classes, i,
                                      latput_abi_argument(classes.files[i], (*used)++)));
        }
        return;
    }
    convention->stack_used = (convention->stack_used + type->alignment - 1) & -type->alignment;
    for (unsigned offset = 0; offset < type->size; offset += 8, convention->stack_used += 8)
        latput_abi_add_slot(convention, stack_word(type, start, offset, convention->stack_used));
}
