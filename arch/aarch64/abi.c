/* AAPCS64's parameter passing (sections 6.8 and 6.9). */
#include "abi.h"

struct latput_operand latput_abi_argument(enum latput_file file, unsigned index)
{
    return (struct latput_operand){file, index};
}

struct latput_operand latput_abi_result(enum latput_file file, unsigned index)
{
    return (struct latput_operand){file, index};
}

unsigned latput_arch_vector_bytes(void)
{
    return 16;
}

/* The size of each member, if the type is up to four floats or vectors of one size; else 0. */
static unsigned member_bytes(const struct latput_type *type)
{
    const struct latput_field *first = type->fields;
    unsigned bytes = first->vector_bytes ? first->vector_bytes : first->size, covered = 0;

    for (const struct latput_field *field = first; field < first + type->field_count; field++) {
        if (field->vector_bytes != first->vector_bytes ||
            (!field->vector_bytes && (!latput_is_floating(field) || field->size != bytes)))
            return 0;
        if (field->offset <= covered && field->offset + field->size > covered)
            covered = field->offset + field->size;
    }
    bool is_short_vector = bytes == 8 || bytes == 16;
    return covered == type->size && type->size <= 4 * bytes &&
                   (!first->vector_bytes || is_short_vector)
               ? bytes
               : 0;
}

void latput_abi_add_result(struct latput_convention *convention, const struct latput_type *type)
{
    const struct latput_slot start = {.argument = LATPUT_RESULT};
    unsigned bytes = member_bytes(type);

    *convention = (struct latput_convention){.vector_bytes = 16,
                                             .result_in_memory = !bytes && type->size > 16};
    for (unsigned i = 0; !convention->result_in_memory && i * (bytes ? bytes : 8) < type->size; i++)
        convention->results[convention->result_count++] =
            bytes ? (struct latput_slot){{LATPUT_VECTOR, i}, i * bytes, bytes, LATPUT_RESULT}
                  : latput_abi_word(type, start, 8 * i, latput_abi_result(LATPUT_INTEGER, i));
}

static void add_words(struct latput_convention *convention, const struct latput_type *type,
                      struct latput_slot start, unsigned stack_offset)
{
    for (unsigned offset = 0; offset < type->size; offset += 8)
        latput_abi_add_slot(convention, latput_abi_word(type, start, offset,
                                                        latput_on_stack(stack_offset + offset)));
}

/* The caller makes a copy, here at the far end of its stack area, and passes its address. */
static void add_copy(struct latput_convention *convention, const struct latput_type *type,
                     struct latput_slot start)
{
    convention->copies_used += (type->size + 15) & -16;
    struct latput_slot address = {.offset = LATPUT_STACK_BYTES - convention->copies_used,
                                  .bytes = 8,
                                  .argument = start.argument,
                                  .is_stack_address = true};

    add_words(convention, type, start, address.offset);
    if (convention->integers_used < 8) {
        address.place = latput_abi_argument(LATPUT_INTEGER, convention->integers_used++);
    } else {
        address.place = latput_on_stack(convention->stack_used);
        convention->stack_used += 8;
    }
    latput_abi_add_slot(convention, address);
}

void latput_abi_add_argument(struct latput_convention *convention, const struct latput_type *type,
                             struct latput_slot start)
{
    unsigned bytes = member_bytes(type), words = (type->size + 7) / 8;
    unsigned *used = bytes ? &convention->vectors_used : &convention->integers_used;
    unsigned count = bytes ? type->size / bytes : words;

    if (!bytes && type->size > 16) {
        add_copy(convention, type, start);
        return;
    }
    *used += !bytes && type->alignment >= 16 ? *used % 2 : 0;
    if (*used + count > 8) {
        *used = 8;
        convention->stack_used += type->alignment >= 16 ? convention->stack_used % 16 : 0;
        add_words(convention, type, start, convention->stack_used);
        convention->stack_used += 8 * words;
        return;
    }
    for (unsigned i = 0; i < count; i++, ++*used)
        latput_abi_add_slot(convention,
                            bytes ? (struct latput_slot){{LATPUT_VECTOR, *used},
                                                         start.offset + i * bytes,
                                                         bytes,
                                                         start.argument}
                                  : latput_abi_word(type, start, 8 * i,
                                                    latput_abi_argument(LATPUT_INTEGER, *used)));
}
