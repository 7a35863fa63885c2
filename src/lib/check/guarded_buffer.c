#include "lib/check/guarded_buffer.h"

#include <math.h>
#include <stdlib.h>

/* Writes from further away reach a guard page when the buffer is placed at that end. */
enum { MARKED_BYTES = 512, PAGE_BYTES = 4096 };

bool latput_guarded_reserve(struct latput_guarded_buffer *buffer, struct latput_error *error)
{
    const struct latput_extent *extent = &buffer->extent;
    size_t before = buffer->region.bytes;

    if (!latput_region_reserve(
            &buffer->region,
            extent->bytes + extent->pad + extent->align + PAGE_BYTES + LATPUT_MOST_SHIFT, error))
        return false;
    if (buffer->region.bytes != before) {
        free(buffer->pristine);
        buffer->pristine = calloc(1, buffer->region.bytes);
    }
    return buffer->pristine || latput_fail(error, "out of memory");
}

void latput_guarded_free(struct latput_guarded_buffer *buffer)
{
    latput_region_free(&buffer->region);
    free(buffer->pristine);
}

/* What lies between row NUMBER and the one before it, of the writable rows or the readable. */
static struct latput_span gap_before(const struct latput_extent *extent, size_t number,
                                     bool is_writable)
{
    struct latput_span (*row_at)(const struct latput_extent *, size_t) =
        is_writable ? latput_writable_row : latput_readable_row;
    struct latput_span lower = row_at(extent, number - (extent->stride >= 0));
    size_t pitch = (size_t)labs(extent->stride);

    return (struct latput_span){lower.start + lower.bytes,
                                pitch > lower.bytes ? pitch - lower.bytes : 0};
}

static unsigned char *choose_start(const struct latput_guarded_buffer *buffer,
                                   const struct latput_buffer *wanted,
                                   struct latput_placement placement)
{
    const struct latput_extent *extent = &buffer->extent;
    const bool is_free =
        !extent->align_was_given && extent->offset == 0 && !wanted->shape[LATPUT_OFFSET].member;
    const size_t align = placement.is_loose && is_free ? wanted->type_alignment : extent->align;
    uintptr_t start = (uintptr_t)buffer->region.start;

    if (placement.where == LATPUT_AT_END)
        start += buffer->region.bytes - extent->pad - extent->bytes - placement.shift;
    else if (placement.where == LATPUT_AT_START)
        start += placement.shift + align - 1;
    else
        start += PAGE_BYTES - placement.shift - 1 + (align > LATPUT_CACHE_LINE ? align : 0);
    return (unsigned char *)(start - ((start + extent->origin - extent->offset) & (align - 1)));
}

void latput_guarded_place(struct latput_guarded_buffer *buffer, const struct latput_buffer *wanted,
                          struct latput_placement placement)
{
    const struct latput_extent *extent = &buffer->extent;
    unsigned char *start = buffer->start = choose_start(buffer, wanted, placement),
                  *end = start + extent->bytes;
    /* A state never moves, so its marks must reach further. */
    const size_t reach = wanted->is_state ? PAGE_BYTES : MARKED_BYTES + extent->align;

    buffer->mark = placement.mark;
    buffer->marks_start = start - latput_min(start - buffer->region.start, reach);
    buffer->marks_end =
        end + latput_min(buffer->region.start + buffer->region.bytes - end, extent->pad + reach);
    memset(buffer->marks_start, placement.mark, start - buffer->marks_start);
    memset(end, LATPUT_USUAL_MARK, extent->pad);
    memset(end + extent->pad, placement.mark, buffer->marks_end - end - extent->pad);
    for (size_t row = 1; row < latput_readable_rows(extent); row++) {
        struct latput_span gap = gap_before(extent, row, false);
        memset(buffer->pristine + gap.start, placement.mark, gap.bytes);
    }
}

static const unsigned char *first_other(const unsigned char *start, const unsigned char *end,
                                        unsigned char mark)
{
    if (start == end || (*start == mark && memcmp(start, start + 1, end - start - 1) == 0))
        return NULL;
    while (*start == mark)
        start++;
    return start;
}

static const unsigned char *first_change(const struct latput_guarded_buffer *buffer,
                                         struct latput_span span)
{
    if (memcmp(buffer->start + span.start, buffer->pristine + span.start, span.bytes) == 0)
        return NULL;
    while (buffer->start[span.start] == buffer->pristine[span.start])
        span.start++;
    return buffer->start + span.start;
}

const unsigned char *latput_guarded_damage(const struct latput_guarded_buffer *buffer)
{
    const struct latput_extent *extent = &buffer->extent;
    const unsigned char *end = buffer->start + extent->bytes, *found;
    const size_t last = extent->rows - 1;
    const size_t low = latput_writable_row(extent, extent->stride < 0 ? last : 0).start;
    const size_t high =
        latput_writable_row(extent, extent->stride < 0 ? 0 : last).start + extent->row_bytes;

    for (size_t row = 1; row <= last; row++)
        if ((found = first_change(buffer, gap_before(extent, row, true))))
            return found;
    if ((found = first_change(buffer, (struct latput_span){high, extent->bytes - high})) ||
        (found = first_change(buffer, (struct latput_span){0, low})) ||
        (found = first_other(buffer->marks_start, buffer->start, buffer->mark)) ||
        (found = first_other(end, end + extent->pad, LATPUT_USUAL_MARK)))
        return found;
    return first_other(end + extent->pad, buffer->marks_end, buffer->mark);
}

void latput_place_describe(char text[LATPUT_MAX_TEXT], const struct latput_buffer *wanted,
                           const struct latput_extent *extent, ptrdiff_t from_pointer)
{
    const double element = (double)latput_element_bytes(wanted), stride = (double)extent->stride;

    if (!wanted->is_plane || stride == 0) {
        latput_append(text, LATPUT_MAX_TEXT, "offset %td", from_pointer);
        if (from_pointer >= 0)
            latput_append(text, LATPUT_MAX_TEXT, " of %zu bytes", extent->row_bytes);
        return;
    }
    /* A place between two rows belongs to the nearer. */
    double row = round(((double)from_pointer + 0.5 - (double)extent->row_bytes / 2) / stride) + 0.0;
    latput_append(text, LATPUT_MAX_TEXT, "column %.0f of row %.0f",
                  floor(((double)from_pointer - row * stride) / element), row);
}
