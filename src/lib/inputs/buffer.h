/* One buffer or string of one row: its size, its place and its contents. */
#pragma once

#include "lib/inputs/generator.h"

enum { LATPUT_CACHE_LINE = 64 }; /* also a buffer's alignment, unless one is given */

struct latput_extent {
    size_t bytes; /* with a string's terminator */
    size_t align, offset, pad;
    bool align_was_given;
};

bool latput_extent_of(const struct latput_buffer *buffer, const void *row,
                      struct latput_extent *extent, struct latput_error *error);

static inline bool latput_extents_equal(const struct latput_extent *a,
                                        const struct latput_extent *b)
{
    return a->bytes == b->bytes && a->align == b->align && a->offset == b->offset &&
           a->pad == b->pad;
}

static inline size_t latput_align_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

/* The room that it takes among others of its alignment. */
static inline size_t latput_extent_stride(const struct latput_extent *extent)
{
    return latput_align_up(latput_max(extent->offset + extent->bytes + extent->pad, 1),
                           latput_max(extent->align, LATPUT_CACHE_LINE));
}

static inline const char *latput_buffer_name(const struct latput_buffer *buffer)
{
    return buffer->fill.target.name;
}

static inline size_t latput_element_bytes(const struct latput_buffer *buffer)
{
    return buffer->fill.target.type->size;
}

/* The pointer to BUFFER in ROW. */
static inline unsigned char **latput_buffer_pointer(const struct latput_signature *signature,
                                                    const struct latput_buffer *buffer, void *row)
{
    return (unsigned char **)((char *)row + signature->members[buffer->argument].offset);
}

/* The number of the buffer that ARGUMENT points to, or -1. */
int latput_buffer_at(const struct latput_inputs *inputs, unsigned argument);

/* The buffers that are states, a bit for each. */
uint32_t latput_states_of(const struct latput_inputs *inputs);

/* GENERATOR is that of the buffer's fill. */
void latput_buffer_fill(const struct latput_buffer *buffer,
                        const struct latput_generator *generator, unsigned char *start,
                        size_t bytes, uint64_t *random);

/* The one error for a state whose size would differ from call to call. */
bool latput_state_varies(const struct latput_buffer *buffer, struct latput_error *error);
