#include "lib/inputs/buffer.h"

#include "lib/inputs/rows.h"

enum { MOST_MIB = 1024, WIDEST = 2 << 20 };

static inline double value_of(const struct latput_formula *formula, const void *row)
{
    return formula->compute || formula->member ? latput_formula_value(formula, row)
                                               : formula->constant;
}

bool latput_extent_of(const struct latput_buffer *buffer, const void *row,
                      struct latput_extent *extent, struct latput_error *error)
{
    const char *name = latput_buffer_name(buffer);
    const long unit = buffer->is_string ? (long)latput_element_bytes(buffer) : 1;
    double length = value_of(&buffer->length, row), align = value_of(&buffer->align, row);
    double offset = value_of(&buffer->offset, row), pad = value_of(&buffer->pad, row);

    if (!(length >= 0 && length * (double)unit <= (double)MOST_MIB * (1 << 20)))
        return latput_fail(error, "'%s' would have a size of %.0f; the limit is 0 to %d MiB", name,
                           length, MOST_MIB);
    if (!(align >= 0 && align <= WIDEST) || ((long)align & ((long)align - 1)))
        return latput_fail(error, "align= for '%s' must be a power of two up to 2 MiB, not %.0f",
                           name, align);
    if (!(offset >= 0 && offset <= WIDEST && pad >= 0 && pad <= WIDEST))
        return latput_fail(error, "offset= and pad= for '%s' must be from 0 to 2 MiB", name);
    *extent = (struct latput_extent){((long)length + buffer->is_string) * unit,
                                     align >= 1 ? (long)align : LATPUT_CACHE_LINE, (long)offset,
                                     (long)pad, align >= 1};
    return true;
}

int latput_buffer_at(const struct latput_inputs *inputs, unsigned argument)
{
    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (inputs->buffers[i].argument == argument)
            return (int)i;
    return -1;
}

uint32_t latput_states_of(const struct latput_inputs *inputs)
{
    uint32_t states = 0;
    for (size_t i = 0; i < inputs->buffer_count; i++)
        states |= (uint32_t)inputs->buffers[i].is_state << i;
    return states;
}

static void mend_early_ends(unsigned char *string, size_t length, size_t element)
{
    static const unsigned char zero[LATPUT_MAX_VALUE_BYTES];

    for (unsigned char *end = string + length * element; (string = memchr(string, 0, end - string));
         string += element) {
        string -= (length * element - (size_t)(end - string)) % element;
        if (memcmp(string, zero, element) == 0)
            *string = 1;
    }
}

void latput_buffer_fill(const struct latput_buffer *buffer,
                        const struct latput_generator *generator, unsigned char *start,
                        size_t bytes, uint64_t *random)
{
    size_t element = latput_element_bytes(buffer), count = bytes / element - buffer->is_string;

    latput_generate_array(generator, count, start, random);
    if (buffer->is_string && !(generator->low > 0))
        mend_early_ends(start, count, element);
    memset(start + count * element, 0, bytes - count * element);
}

bool latput_state_varies(const struct latput_buffer *buffer, struct latput_error *error)
{
    return latput_fail(error, "'%s' is a state, or --init uses it, so its size must not vary",
                       latput_buffer_name(buffer));
}
