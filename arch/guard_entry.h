/* What every guard's stub hands a function beside its arguments: junk, and a marked stack.
 *
 * The stub copies the stack arguments to a frame of its own, and marks the words above them. So a
 * stray write lands on nothing that the timing loop needs. */
#pragma once

#define FRAME_BYTES 1024
#define MARKED_WORDS 32
#define MARK 0xd6b5c9a397e2ad8b

/* Offsets in struct guard_entry. */
#define FLOAT_JUNK 0
#define INTEGER_JUNK 256
#define INTEGER_BYTES 384
#define VECTOR_BYTES 400
#define STACK_BYTES 408
#define STACK_WORDS 504
#define JUNK_SEED 512
#define DAMAGED_WORD 520
#define DAMAGE 528
#define ENTRY_END 544

#ifndef __ASSEMBLER__

#include "abi.h"

#include <stdio.h>

/* Kept small: it is in static thread-local storage, of which dlopen has little to give. */
struct guard_entry {
    _Alignas(16) uint64_t float_junk[32];
    uint64_t integer_junk[16];
    /* How many low bytes are defined, by the number of the register or stack word. */
    uint8_t integer_bytes[16], vector_bytes[8], stack_bytes[LATPUT_STACK_BYTES / 8];
    uint64_t stack_words, junk_seed;
    uint64_t damaged_word, damage; /* the first mark that changed, and the bits that did */
};

_Static_assert(offsetof(struct guard_entry, stack_words) == STACK_WORDS &&
                   sizeof(struct guard_entry) == ENTRY_END,
               "the stubs know the layout");
_Static_assert(FRAME_BYTES >= LATPUT_STACK_BYTES + 8 * MARKED_WORDS && FRAME_BYTES % 64 == 0,
               "the frame holds arguments and marks, and keeps the stack's alignment");

static inline uint64_t guard_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9;
    return (bits ^ bits >> 29) * 0x94d049bb133111eb;
}

/* Every lane is an ordinary number, as a half, a float or a double. */
static inline void guard_draw_floats(struct guard_entry *entry)
{
    uint64_t bits = guard_scramble(entry->junk_seed);

    for (int i = 0; i < 32; i++, bits += 0x9e3779b97f4a7c15)
        entry->float_junk[i] = (bits & 0x00ff00ff00ff00ff) | 0x4000400040004000;
}

/* No byte is 0 or 0xff, so none can pass for an extension. */
static inline void guard_draw_integers(struct guard_entry *entry)
{
    uint64_t bits = guard_scramble(entry->junk_seed);

    for (int i = 0; i < 16; i++, bits += 0x9e3779b97f4a7c15)
        entry->integer_junk[i] = (bits & ~0x0808080808080808) | 0x1010101010101010;
}

/* Copies that are passed by address stay where the timing loop put them. */
static inline void guard_place_arguments(struct guard_entry *entry,
                                         const struct latput_convention *convention)
{
    const unsigned copies = LATPUT_STACK_BYTES - convention->copies_used;

    memset(entry->integer_bytes, 0, sizeof entry->integer_bytes);
    memset(entry->vector_bytes, 0, sizeof entry->vector_bytes);
    memset(entry->stack_bytes, 0, sizeof entry->stack_bytes);
    entry->stack_words = 0;
    for (unsigned i = 0; i < convention->slot_count; i++) {
        const struct latput_slot *slot = &convention->slots[i];
        unsigned bytes = slot->defined_bytes ? slot->defined_bytes : slot->bytes;
        unsigned word = slot->place.offset / 8;

        if (slot->place.file == LATPUT_INTEGER) {
            entry->integer_bytes[slot->place.number] = bytes;
        } else if (slot->place.file == LATPUT_VECTOR) {
            entry->vector_bytes[slot->place.number] = bytes < 16 ? bytes : 16;
        } else if (slot->place.offset < copies) {
            entry->stack_bytes[word] = bytes;
            entry->stack_words = word < entry->stack_words ? entry->stack_words : word + 1;
        }
    }
}

static inline const char *guard_stack_verdict(const struct guard_entry *entry)
{
    static __thread char text[72];
    unsigned bytes = 8 * entry->damaged_word + __builtin_ctzll(entry->damage) / 8;

    snprintf(text, sizeof text, "writes to its caller's stack, %u byte%s above its arguments",
             bytes, bytes == 1 ? "" : "s");
    return text;
}

#endif
