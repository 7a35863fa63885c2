#include "lib/call/code_buffer.h"

#include <errno.h>
#include <sys/mman.h>

enum { BYTES = 1 << 16 }; /* a whole number of pages everywhere */

static bool map_at(struct latput_code_buffer *buffer, uintptr_t address)
{
    void *start = mmap((void *)address, BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    /* Kernels before 4.17 take the address as a hint. */
    if (start != MAP_FAILED && start != (void *)address)
        munmap(start, BYTES);
    else if (start != MAP_FAILED)
        buffer->start = start;
    return buffer->start != NULL;
}

bool latput_code_buffer_open(struct latput_code_buffer *buffer, const void *function,
                             uint64_t *random, struct latput_error *error)
{
    uintptr_t near = (uintptr_t)function / BYTES * BYTES;

    *buffer = (struct latput_code_buffer){NULL, latput_random(random)};
    for (uintptr_t gap = (4 + latput_random(random) % 16) * BYTES; gap < LATPUT_ARCH_CALL_REACH;
         gap += latput_round_up(gap / 4, BYTES))
        if ((near > gap && map_at(buffer, near - gap)) || map_at(buffer, near + gap))
            return true;
    return latput_fail(error, "no free memory within reach of the function");
}

void latput_code_buffer_close(struct latput_code_buffer *buffer)
{
    if (buffer->start)
        munmap(buffer->start, BYTES);
    buffer->start = NULL;
}

static bool protect(const struct latput_code_buffer *buffer, int access, struct latput_error *error)
{
    return mprotect(buffer->start, BYTES, PROT_READ | access) == 0 ||
           latput_fail(error, "cannot make memory %s: %s",
                       access == PROT_EXEC ? "executable" : "writable", strerror(errno));
}

bool latput_code_begin(const struct latput_code_buffer *buffer, struct latput_code *code,
                       struct latput_error *error)
{
    *code = (struct latput_code){buffer->start, buffer->start + BYTES};
    return protect(buffer, PROT_WRITE, error);
}

bool latput_code_end(const struct latput_code_buffer *buffer, const struct latput_code *code,
                     struct latput_error *error)
{
    if (code->at > code->end)
        return latput_fail(error, "the timing loop is longer than the limit of %d bytes", BYTES);
    __builtin___clear_cache((char *)buffer->start, (char *)code->at);
    return protect(buffer, PROT_EXEC, error);
}
