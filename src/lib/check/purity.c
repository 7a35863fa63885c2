#include "lib/check/purity.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LISTED_BYTES = 32 << 10, MOST_HASHED_BYTES = 8 << 20 };

static bool is_own(const struct latput_frames *frames, const void *start)
{
    for (size_t i = 0; i < LATPUT_OUTPUTS; i++)
        if (start == frames->objects[i].region.start ||
            (i < LATPUT_MAX_BUFFERS && start == frames->rings[i].region.start))
            return true;
    return start == frames->memory.start;
}

/* Uses no heap, which is among what it hashes. 0 if the memory is too large, or is not listed. */
__attribute__((no_sanitize_address)) static uint64_t hash_memory(const struct latput_frames *frames)
{
    char text[MOST_LISTED_BYTES], *rest;
    uint64_t sum = 0, sum_of_sums = 1;
    size_t used = 0, bytes = 0;
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);

    for (ssize_t got; fd >= 0 && (got = read(fd, text + used, sizeof text - 1 - used)) > 0;)
        used += got;
    if (fd < 0 || close(fd) != 0 || used == 0 || used == sizeof text - 1)
        return 0;
    text[used] = '\0';
    for (char *line = text; *line; line = strchrnul(line, '\n'), line += *line != '\0') {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        bool is_stack = start <= (uintptr_t)__builtin_frame_address(0) &&
                        (uintptr_t)__builtin_frame_address(0) < end;
        if (strncmp(rest, " rw", 3) != 0 || rest[4] != 'p' || is_stack ||
            is_own(frames, (void *)start))
            continue;
        if ((bytes += end - start) > MOST_HASHED_BYTES)
            return 0;
        for (const volatile uint64_t *word = (void *)start; (uintptr_t)word < end; word++)
            sum_of_sums += sum += *word;
    }
    return latput_random(&sum) ^ sum_of_sums;
}

bool latput_changes_memory(latput_loop *loop, size_t iterations, const struct latput_frames *frames)
{
    uint64_t before = hash_memory(frames);

    if (before == 0)
        return true;
    latput_enter(frames->activity, LATPUT_IN_CALL);
    loop(iterations, frames->memory.start);
    latput_enter(frames->activity, LATPUT_OWN_WORK);
    return hash_memory(frames) != before;
}
