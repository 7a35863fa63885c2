/* Buffers between guard pages. The reference works on a twin of the candidate's memory. */
#include "oracle.h"

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 3, LEAST_SLOT_BYTES = 16384, MARGIN = 64, CALLS_PER_FULL_CHECK = 64 };

typedef uint64_t function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static uint8_t *arena;
static size_t slot_bytes, to_twin;
/* Each slot's buffer, with its margins. */
static struct {
    uint8_t *start;
    size_t size;
} windows[SLOTS];

static uint8_t *slot_start(int slot)
{
    return arena + (2 * slot + 1) * slot_bytes;
}

void map_slots(void)
{
    slot_bytes = getpagesize() > LEAST_SLOT_BYTES ? getpagesize() : LEAST_SLOT_BYTES;
    to_twin = (2 * SLOTS + 1) * slot_bytes;
    arena = mmap(NULL, 2 * to_twin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int slot = 0; slot < SLOTS; slot++) {
        uint8_t *start = slot_start(slot);
        if (arena == MAP_FAILED || mprotect(start, slot_bytes, PROT_READ | PROT_WRITE) ||
            mprotect(start + to_twin, slot_bytes, PROT_READ | PROT_WRITE))
            err(2, "cannot map the buffers");
        for (size_t i = 0; i < slot_bytes; i++)
            start[i] = start[i + to_twin] = any_word();
        windows[slot].start = start;
    }
}

void *place(int slot, size_t size, size_t alignment)
{
    size_t room = slot_bytes - size;
    size_t offsets[] = {0, room, room, below(64), room - below(64), below(room), 4096 - below(64)};
    size_t offset = ONE_OF(offsets) / alignment * alignment;
    size_t before = offset < MARGIN ? offset : MARGIN;
    size_t after = room - offset < MARGIN ? room - offset : MARGIN;
    uint8_t *buffer = slot_start(slot) + offset;
    windows[slot].start = buffer - before;
    windows[slot].size = before + size + after;
    /* Neighbours that look like matches or like ends mislead code that fails to mask them. */
    if (below(4)) {
        fill(buffer - before, before);
        fill(buffer + size, after);
    } else {
        memset(buffer - before, 0, before);
        memset(buffer + size, 0, after);
    }
    return buffer;
}

static uint64_t in_twin(uint64_t value)
{
    return value - (uintptr_t)arena < to_twin ? value + to_twin : value;
}

static bool same_result(uint64_t got, uint64_t wanted)
{
    switch (contract->result) {
    case SIGN:
        return ((int)got > 0) == ((int)wanted > 0) && ((int)got < 0) == ((int)wanted < 0);
    case HALF_WORD:
        return (uint32_t)got == (uint32_t)wanted;
    case WORD:
        return got == wanted;
    case POINTER:
        return in_twin(got) == wanted;
    default:
        return true;
    }
}

void try_call(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e)
{
    static long calls;
    bool full = ++calls % CALLS_PER_FULL_CHECK == 0;
    for (int slot = 0; slot < SLOTS; slot++)
        memcpy(windows[slot].start + to_twin, windows[slot].start, windows[slot].size);
    uint64_t wanted = ((function *)contract->reference)(in_twin(a), in_twin(b), in_twin(c), d, e);
    uint64_t got = ((function *)entry_for_words())(a, b, c, d, e);
    alive = 1;
    if (!same_result(got, wanted))
        differs("a wrong result in call %ld", calls);
    for (int slot = 0; slot < SLOTS; slot++) {
        uint8_t *start = full ? slot_start(slot) : windows[slot].start;
        if (memcmp(start, start + to_twin, full ? slot_bytes : windows[slot].size) != 0)
            differs("wrong memory in call %ld", calls);
    }
}
