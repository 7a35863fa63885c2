/* Executable memory within direct reach of a function. */
#pragma once

#include "emit.h"
#include "lib/base/base.h"

struct latput_code_buffer {
    unsigned char *start;
    size_t next_place; /* of a loop */
};

bool latput_code_buffer_open(struct latput_code_buffer *buffer, const void *function,
                             uint64_t *random, struct latput_error *error);
void latput_code_buffer_close(struct latput_code_buffer *buffer);

/* Between these two the buffer is writable, and not executable. */
bool latput_code_begin(const struct latput_code_buffer *buffer, struct latput_code *code,
                       struct latput_error *error);
bool latput_code_end(const struct latput_code_buffer *buffer, const struct latput_code *code,
                     struct latput_error *error);
