#include "lib/inputs/buffer.h"

#include <math.h>

#include "lib/inputs/rows.h"

enum { MOST_MIB = 1024, WIDEST = 2 << 20 };

static inline double value_of(const struct latput_formula *formula, const void *row)
{
    return formula->compute || formula->member ? latput_formula_value(formula, row)
                                               : formula->constant;
}

static bool too_large(const struct latput_buffer *buffer, double size, struct latput_error *error)
{
    return latput_fail(error, "'%s' would have a size of %.0f; the limit is 0 to %d MiB",
                       latput_buffer_name(buffer), size, MOST_MIB);
}

/* Adds before=, room= and a plane's rows to an extent of one row. */
static bool add_surroundings(const struct latput_buffer *buffer, const void *row,
                             struct latput_extent *extent, struct latput_error *error)
{
    const char *name = latput_buffer_name(buffer);
    const double element = (double)latput_element_bytes(buffer),
                 most = (double)MOST_MIB * (1 << 20);
    double parts[LATPUT_SHAPE_PARTS] = {0};

    for (int part = LATPUT_BEFORE; part < LATPUT_SHAPE_PARTS; part++) {
        parts[part] = trunc(value_of(&buffer->shape[part], row));
        if (!(parts[part] >= (part == LATPUT_STRIDE ? -most : 0) && parts[part] <= most))
            return latput_fail(
                error, "'%s' would have a height, stride=, border=, before= or room= of %.0f", name,
                parts[part]);
        if (part <= LATPUT_STRIDE && fmod(parts[part], element) != 0)
            return latput_fail(error,
                               "stride=, before= and room= of '%s' are bytes, and %.0f is no "
                               "multiple of its %.0f-byte elements",
                               name, parts[part], element);
    }
    double height = buffer->is_plane ? parts[LATPUT_HEIGHT] : 1, border = parts[LATPUT_BORDER];
    double width = height > 0 ? (double)extent->row_bytes + parts[LATPUT_ROOM] : 0;
    double right = border * element, left = right + parts[LATPUT_BEFORE];
    double stride = parts[LATPUT_STRIDE] != 0 ? parts[LATPUT_STRIDE] : left + width + right;
    double last = fmax(height, 1) - 1,
           bytes = (last + 2 * border) * fabs(stride) + left + width + right;

    if (last > 0 && fabs(stride) < width)
        return latput_fail(
            error,
            "the rows of '%s' would overlap: they have %.0f bytes, and stride= is %.0f bytes", name,
            width, stride);
    if (bytes > most)
        return too_large(buffer, bytes, error);
    extent->bytes = (size_t)bytes;
    extent->origin = (size_t)(((stride < 0 ? last : 0) + border) * fabs(stride) + left);
    extent->room = (size_t)parts[LATPUT_ROOM];
    extent->rows = (size_t)last + 1;
    extent->row_bytes = (size_t)width;
    extent->stride = buffer->is_plane ? (ptrdiff_t)stride : 0;
    extent->border_rows = (size_t)border;
    extent->left_bytes = (size_t)left;
    extent->right_bytes = (size_t)right;
    return true;
}

bool latput_extent_of(const struct latput_buffer *buffer, const void *row,
                      struct latput_extent *extent, struct latput_error *error)
{
    const char *name = latput_buffer_name(buffer);
    const struct latput_formula *shape = buffer->shape;
    const long unit =
        buffer->is_string || buffer->is_plane ? (long)latput_element_bytes(buffer) : 1;
    double length = value_of(&shape[LATPUT_LENGTH], row),
           align = value_of(&shape[LATPUT_ALIGN], row);
    double offset = value_of(&shape[LATPUT_OFFSET], row), pad = value_of(&shape[LATPUT_PAD], row);

    if (!(length >= 0 && length * (double)unit <= (double)MOST_MIB * (1 << 20)))
        return too_large(buffer, length, error);
    if (!(align >= 0 && align <= WIDEST) || ((long)align & ((long)align - 1)))
        return latput_fail(error, "align= for '%s' must be a power of two up to 2 MiB, not %.0f",
                           name, align);
    if (!(offset >= 0 && offset <= WIDEST && pad >= 0 && pad <= WIDEST))
        return latput_fail(error, "offset= and pad= for '%s' must be from 0 to 2 MiB", name);
    size_t bytes = ((long)length + buffer->is_string) * unit;
    *extent = (struct latput_extent){bytes,
                                     .align = align >= 1 ? (long)align : LATPUT_CACHE_LINE,
                                     (long)offset,
                                     (long)pad,
                                     .rows = 1,
                                     bytes,
                                     .align_was_given = align >= 1};
    return buffer->is_simple || add_surroundings(buffer, row, extent, error);
}

int latput_buffer_at(const struct latput_inputs *inputs, unsigned member)
{
    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (inputs->buffers[i].member == member)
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

static size_t string_bytes(const struct latput_buffer *buffer, const struct latput_extent *extent)
{
    return extent->row_bytes - extent->room - latput_element_bytes(buffer);
}

void latput_string_mend(const struct latput_buffer *buffer, const struct latput_extent *extent,
                        unsigned char *start)
{
    const size_t element = latput_element_bytes(buffer), bytes = string_bytes(buffer, extent);

    mend_early_ends(start + extent->origin, bytes / element, element);
    memset(start + extent->origin + bytes, 0, element);
}

void latput_buffer_fill(const struct latput_buffer *buffer,
                        const struct latput_generator *generator,
                        const struct latput_extent *extent, const void *row, unsigned char *start,
                        uint64_t *random)
{
    const size_t element = latput_element_bytes(buffer);
    struct latput_resolved resolved;

    if (buffer->fill.formulas)
        generator = latput_resolve(&resolved, &buffer->fill, row);
    for (size_t i = 0; i < latput_readable_rows(extent); i++) {
        struct latput_span span = latput_readable_row(extent, i);
        size_t whole = span.bytes / element * element;
        latput_generate_array(generator, whole / element, i * (whole / element), start + span.start,
                              random);
        memset(start + span.start + whole, 0, span.bytes - whole);
    }
    if (buffer->text) {
        const char *text = *(const char *const *)((const char *)row + buffer->text->offset);
        memcpy(start + extent->origin, text, string_bytes(buffer, extent));
    }
    if (buffer->is_string && generator->low > 0)
        memset(start + extent->origin + string_bytes(buffer, extent), 0, element);
    else if (buffer->is_string)
        latput_string_mend(buffer, extent, start);
}

bool latput_state_varies(const struct latput_buffer *buffer, struct latput_error *error)
{
    return latput_fail(error, "'%s' is a state, or --init uses it, so its size must not vary",
                       latput_buffer_name(buffer));
}
