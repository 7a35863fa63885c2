#include "worker/buffer.h"

bool latput_extent_of(const struct latput_buffer *buffer, const void *row, struct extent *extent,
                      struct latput_error *error)
{
    const long long limit = (long long)BUFFER_LIMIT_MIB << 20, widest = 2 << 20;
    const char *name = buffer->fill.field.name;
    const long long element = (long long)buffer->fill.field.type.size;
    struct latput_shape shape;

    buffer->shape(row, &shape);
    if (shape.length < 0 || shape.length > limit / (buffer->is_string ? element : 1))
        return latput_fail(error, "'%s' would have a size of %lld; the limit is 0 to %d MiB", name,
                           shape.length, BUFFER_LIMIT_MIB);
    if (shape.align < 0 || shape.align > widest || (shape.align & (shape.align - 1)))
        return latput_fail(error, "align= for '%s' must be a power of two up to 2 MiB, not %lld",
                           name, shape.align);
    if (shape.offset < 0 || shape.offset > widest || shape.pad < 0 || shape.pad > widest)
        return latput_fail(error, "offset= and pad= for '%s' must be from 0 to 2 MiB", name);
    *extent = (struct extent){buffer->is_string ? (shape.length + 1) * element : shape.length,
                              shape.align ? shape.align : DEFAULT_ALIGNMENT, shape.offset,
                              shape.pad, shape.align != 0};
    return true;
}

size_t latput_extent_stride(const struct extent *extent)
{
    return latput_round_up(latput_max(extent->offset + extent->bytes + extent->pad, 1),
                           latput_max(extent->align, DEFAULT_ALIGNMENT));
}

void latput_buffer_fill(const struct latput_buffer *buffer, unsigned char *start, size_t bytes,
                        uint64_t *random)
{
    size_t element = buffer->fill.field.type.size, count = bytes / element - buffer->is_string;

    latput_draw_elements(buffer, random, count, start);
    memset(start + count * element, 0, bytes - count * element);
}

unsigned char **latput_buffer_pointer(const struct latput_job *job, size_t index, void *row)
{
    unsigned argument = job->inputs->buffers[index].argument;
    return (unsigned char **)((char *)row + job->signature->arguments[argument].offset);
}

size_t latput_changed_end(const unsigned char *before, const unsigned char *after, size_t bytes)
{
    enum { BLOCK = 256 };
    while (bytes >= BLOCK && memcmp(before + bytes - BLOCK, after + bytes - BLOCK, BLOCK) == 0)
        bytes -= BLOCK;
    while (bytes > 0 && before[bytes - 1] == after[bytes - 1])
        bytes--;
    return bytes;
}

void latput_run_init(const struct latput_job *job, const void *row)
{
    static const struct latput_signature *initialized;

    if (!job->signature->init)
        return;
    bool due = initialized != job->signature;
    for (size_t i = 0; i < job->inputs->buffer_count; i++)
        due |= job->inputs->buffers[i].is_kept;
    initialized = job->signature;
    if (due)
        job->signature->init(row);
}
