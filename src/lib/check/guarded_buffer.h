/* A buffer between guard pages, with marks on all around it that a call must not write. */
#pragma once

#include "lib/base/memory.h"
#include "lib/inputs/buffer.h"

struct latput_placement {
    enum { LATPUT_AT_END, LATPUT_AT_START, LATPUT_ACROSS_PAGES } where;
    unsigned shift;     /* bytes away from there, before it is aligned */
    bool is_loose;      /* without align= or offset=, it is aligned only as its type needs */
    unsigned char mark; /* around it, and between its rows */
};

enum { LATPUT_USUAL_MARK = 0xa5, LATPUT_MOST_SHIFT = 128 };

struct latput_guarded_buffer {
    struct latput_region region;
    unsigned char *start, *pristine; /* its lowest byte, and its contents before the call */
    struct latput_extent extent;
    unsigned char *marks_start, *marks_end, mark;
};

/* Makes room for its extent. Its contents are then lost. */
bool latput_guarded_reserve(struct latput_guarded_buffer *buffer, struct latput_error *error);
void latput_guarded_free(struct latput_guarded_buffer *buffer);

/* Sets `start` and the marks, but not the contents. */
void latput_guarded_place(struct latput_guarded_buffer *buffer, const struct latput_buffer *wanted,
                          struct latput_placement placement);

/* The first byte that a call has changed and should not have, or NULL. */
const unsigned char *latput_guarded_damage(const struct latput_guarded_buffer *buffer);

static inline unsigned char *latput_guarded_pointer(const struct latput_guarded_buffer *buffer)
{
    return buffer->start + buffer->extent.origin;
}

/* Whether ADDRESS is in its memory or in the guard pages around that. */
static inline bool latput_guarded_covers(const struct latput_guarded_buffer *buffer,
                                         uintptr_t address)
{
    return address - ((uintptr_t)buffer->region.start - LATPUT_GUARD_BYTES) <
           buffer->region.bytes + 2 * LATPUT_GUARD_BYTES;
}

/* Appends "offset 21 of 21 bytes", or for a plane "column -1 of row 3". */
void latput_place_describe(char text[LATPUT_MAX_TEXT], const struct latput_buffer *wanted,
                           const struct latput_extent *extent, ptrdiff_t from_pointer);
