#include "lib/check/purity.h"

#include <stdio.h>
#include <stdlib.h>

struct mapping {
    const uint64_t *start, *end;
};

enum { MOST_MAPPINGS = 128, MOST_HASHED_BYTES = 8 << 20 };

static bool is_own(const struct latput_frames *frames, const void *start)
{
    for (size_t i = 0; i < LATPUT_OUTPUTS; i++)
        if (start == frames->objects[i].region.start ||
            (i < LATPUT_MAX_BUFFERS && start == frames->rings[i].region.start))
            return true;
    return start == frames->memory.start;
}

/* 0 if there are too many, or too large ones, or the system does not say. */
static size_t writable_mappings(const struct latput_frames *frames, struct mapping *mappings)
{
    FILE *file = fopen("/proc/self/maps", "re");
    size_t count = 0, bytes = 0;
    char line[512], *rest;

    while (file && count < MOST_MAPPINGS && fgets(line, sizeof line, file)) {
        uintptr_t start = strtoull(line, &rest, 16),
                  end = strtoull(rest + (*rest == '-'), &rest, 16);
        bool is_stack = start <= (uintptr_t)line && (uintptr_t)line < end;
        if (strncmp(rest, " rw", 3) == 0 && rest[4] == 'p' && !is_stack &&
            !is_own(frames, (void *)start)) {
            mappings[count++] = (struct mapping){(void *)start, (void *)end};
            bytes += end - start;
        }
    }
    if (file)
        fclose(file);
    return count < MOST_MAPPINGS && bytes <= MOST_HASHED_BYTES ? count : 0;
}

static uint64_t hash_of(const struct mapping *mappings, size_t count)
{
    uint64_t sum = 0, sum_of_sums = 0;

    for (size_t i = 0; i < count; i++)
        for (const volatile uint64_t *word = mappings[i].start; word < mappings[i].end; word++)
            sum_of_sums += sum += *word;
    return latput_random(&sum) ^ sum_of_sums;
}

bool latput_changes_memory(latput_loop *loop, size_t iterations, const struct latput_frames *frames)
{
    struct mapping mappings[MOST_MAPPINGS];
    size_t count = writable_mappings(frames, mappings);

    if (count == 0)
        return true;
    uint64_t before = hash_of(mappings, count);
    latput_enter(frames->activity, LATPUT_IN_CALL);
    loop(iterations, frames->memory.start);
    return hash_of(mappings, count) != before;
}
