#include "lib/check/leak.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum { WINDOWS = 3 };
#define WINDOW_SECONDS 2e-3

/* On the C library's heap, and mapped: an allocator of the user's own shows only as the second. */
struct usage {
    size_t heap, mapped;
};

static struct usage usage_now(void)
{
    char line[128];

    latput_read_line(line, sizeof line, "/proc/self/statm");
    struct usage usage = {0, strtoull(line, NULL, 10) * getpagesize()};
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    usage.heap = heap.uordblks + heap.hblkhd;
#endif
    return usage;
}

/* The first window uses up the free blocks that the C library counts as in use. */
size_t latput_leaked_bytes(struct latput_guarded_call *guarded)
{
    const size_t calls = guarded->seconds * 16 < WINDOW_SECONDS ? 16 : 1;
    size_t least = SIZE_MAX;
    struct usage before = {0};
    struct latput_error ignored;

    for (int window = 0; window <= WINDOWS && least > 0; window++) {
        for (size_t i = 0; i < calls; i++)
            if (latput_guarded_run(guarded, &ignored) != LATPUT_RETURNED)
                return 0;
        latput_guarded_finish(guarded);
        const struct usage after = usage_now();
        size_t gain = after.heap > before.heap       ? after.heap - before.heap
                      : after.mapped > before.mapped ? after.mapped - before.mapped
                                                     : 0;
        least = window > 0 ? latput_min(least, gain / calls) : least;
        before = after;
    }
    return least;
}
