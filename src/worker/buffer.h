/* One buffer or string of one row: its size, its place and its contents. */
#pragma once

#include "worker/draw.h"

enum { LATPUT_MAX_BUFFERS = 8, BUFFER_LIMIT_MIB = 1024, DEFAULT_ALIGNMENT = 64 };

struct extent {
    size_t bytes; /* with a string's terminator */
    size_t align, offset, pad;
    bool align_was_given;
};

bool latput_extent_of(const struct latput_buffer *buffer, const void *row, struct extent *extent,
                      struct latput_error *error);

/* The room that it takes among others of its alignment. */
size_t latput_extent_stride(const struct extent *extent);

void latput_buffer_fill(const struct latput_buffer *buffer, unsigned char *start, size_t bytes,
                        uint64_t *random);

/* The pointer in ROW that is buffer number INDEX. */
unsigned char **latput_buffer_pointer(const struct latput_job *job, size_t index, void *row);

/* One past the last byte in which the two differ; 0 if none does. */
size_t latput_changed_end(const unsigned char *before, const unsigned char *after, size_t bytes);

/* Runs --init: once in a process, and again only for each new set of the buffers that it fills. */
void latput_run_init(const struct latput_job *job, const void *row);
