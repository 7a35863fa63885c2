/* One buffer or string of one row: its size, its place and its contents. */
#pragma once

#include "lib/inputs/formula.h"
#include "lib/inputs/generator.h"

#include <string.h>

enum { LATPUT_CACHE_LINE = 64 }; /* also a buffer's alignment, unless one is given */

struct latput_extent {
    size_t bytes;  /* from the lowest that may be read to the highest, with a string's terminator */
    size_t origin; /* where among those the pointer leads */
    size_t align, offset; /* of the pointer */
    size_t pad, room;
    /* The part that may be written. Anything but a plane is one row. */
    size_t rows, row_bytes;
    ptrdiff_t stride;
    size_t border_rows, left_bytes, right_bytes; /* that may be read around it */
    bool align_was_given;
};

bool latput_extent_of(const struct latput_buffer *buffer, const void *row,
                      struct latput_extent *extent, struct latput_error *error);

static inline bool latput_extents_equal(const struct latput_extent *a,
                                        const struct latput_extent *b)
{
    return memcmp(a, b, offsetof(struct latput_extent, align_was_given)) == 0;
}

/* Some bytes of an extent. */
struct latput_span {
    size_t start, bytes;
};

static inline struct latput_span latput_writable_row(const struct latput_extent *extent, size_t row)
{
    return (struct latput_span){extent->origin + row * (size_t)extent->stride, extent->row_bytes};
}

static inline size_t latput_readable_rows(const struct latput_extent *extent)
{
    return extent->rows + 2 * extent->border_rows;
}

static inline struct latput_span latput_readable_row(const struct latput_extent *extent, size_t row)
{
    return (struct latput_span){latput_writable_row(extent, row - extent->border_rows).start -
                                    extent->left_bytes,
                                extent->left_bytes + extent->row_bytes + extent->right_bytes};
}

/* How far its lowest byte lies past a multiple of its alignment. */
static inline size_t latput_extent_skip(const struct latput_extent *extent)
{
    return extent->offset + (-extent->origin & (extent->align - 1));
}

static inline size_t latput_align_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

/* The room that it takes among others of its alignment. */
static inline size_t latput_extent_stride(const struct latput_extent *extent)
{
    return latput_align_up(latput_max(latput_extent_skip(extent) + extent->bytes + extent->pad, 1),
                           latput_max(extent->align, LATPUT_CACHE_LINE));
}

/* The cache that it takes. A plane's gaps take none, but its pages count: a ring of more than some
 * 32 would miss the TLB. */
static inline size_t latput_extent_footprint(const struct latput_extent *extent)
{
    size_t whole = latput_extent_stride(extent), rows = latput_readable_rows(extent);
    size_t lines = latput_align_up(latput_readable_row(extent, 0).bytes + 1, LATPUT_CACHE_LINE);

    return rows <= 1
               ? whole
               : latput_min(whole,
                            latput_max(rows * lines,
                                       latput_max(latput_min(whole / 8, rows * 512), whole / 64)));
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
    return (unsigned char **)((char *)row + signature->members[buffer->member].offset);
}

/* Whether its contents depend on the row, so that no other row can use them. */
static inline bool latput_contents_vary(const struct latput_buffer *buffer)
{
    return buffer->text || buffer->fill.formulas_vary;
}

/* The number of the buffer that MEMBER points to, or -1. */
int latput_buffer_at(const struct latput_inputs *inputs, unsigned member);

/* The buffers that are states, a bit for each. */
uint32_t latput_states_of(const struct latput_inputs *inputs);

/* GENERATOR is that of the buffer's fill. A plane's gaps are left as they are. */
void latput_buffer_fill(const struct latput_buffer *buffer,
                        const struct latput_generator *generator,
                        const struct latput_extent *extent, const void *row, unsigned char *start,
                        uint64_t *random);

/* Makes a string of whatever it holds: no zero before its end, and one there. */
void latput_string_mend(const struct latput_buffer *buffer, const struct latput_extent *extent,
                        unsigned char *start);

/* The one error for a state whose size would differ from call to call. */
bool latput_state_varies(const struct latput_buffer *buffer, struct latput_error *error);
