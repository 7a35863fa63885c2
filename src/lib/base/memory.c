#include "lib/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool latput_region_reserve(struct latput_region *region, size_t bytes, struct latput_error *error)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS;

    if (region->start && bytes <= region->bytes)
        return true;
    /* Sizes that are drawn set ever rarer records, which a quarter more mostly covers. */
    bytes =
        latput_round_up(latput_max(bytes, region->bytes + region->bytes / 4 + 1), getpagesize());
    latput_region_free(region);
    unsigned char *guard = mmap(NULL, bytes + 2 * LATPUT_GUARD_BYTES, PROT_NONE, flags, -1, 0);
    if (guard != MAP_FAILED) {
        *region = (struct latput_region){guard + LATPUT_GUARD_BYTES, bytes};
        if (mmap(region->start, bytes, PROT_READ | PROT_WRITE, flags | MAP_FIXED | MAP_POPULATE, -1,
                 0) != MAP_FAILED)
            return true;
    }
    latput_fail(error, "cannot get %zu MiB for a buffer: %s", bytes >> 20, strerror(errno));
    latput_region_free(region);
    return false;
}

void latput_region_free(struct latput_region *region)
{
    if (region->start)
        munmap(region->start - LATPUT_GUARD_BYTES, region->bytes + 2 * LATPUT_GUARD_BYTES);
    *region = (struct latput_region){0};
}

size_t latput_resident_bytes(void)
{
    char line[128];

    latput_read_line(line, sizeof line, "/proc/self/statm");
    return strtoull(line + strcspn(line, " "), NULL, 10) * getpagesize();
}

bool latput_is_address(const void *word)
{
    uintptr_t address;
    unsigned char residence;

    memcpy(&address, word, sizeof address);
    /* Most words are plainly no address, and need no system call. */
    return address >> 20 != 0 && address >> 52 == 0 &&
           mincore((void *)(address & -(uintptr_t)getpagesize()), 1, &residence) == 0;
}
