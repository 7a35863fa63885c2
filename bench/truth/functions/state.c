/* Functions of one object that lives through all calls. */
#include "functions.h"
#include "work.h"

uint64_t state_generator(uint64_t *state)
{
    uint64_t x = *state;
    x ^= x << 13;
    x ^= x >> 7;
    x ^= x << 17;
    return *state = x * 0x2545f4914f6cdd1d + 1;
}

/* The state's chain is one addition; all the rest is between it and the result. */
uint64_t state_slow_output(uint64_t *state)
{
    return squarings(*state += 0x9e3779b97f4a7c15, 20);
}

void hash_start(struct hash *hash)
{
    *hash = (struct hash){{0x243f6a8885a308d3, 0x13198a2e03707344}, 0};
}

/* Absorbs 64 bytes. */
void state_hash(struct hash *hash, const uint64_t *block)
{
    uint64_t left = hash->lanes[0], right = hash->lanes[1];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        left = rotate_left((left ^ block[i]) * 0x9fb21c651e98df25, 29);
        right += left;
    }
    hash->lanes[0] = left ^ right;
    hash->lanes[1] = right;
    hash->bytes += 64;
}

/* Buffers words, and folds them into a checksum when it is full. */
void state_writer(struct writer *writer, uint64_t word)
{
    enum { CAPACITY = sizeof writer->words / sizeof *writer->words };
    writer->words[writer->used++] = word;
    if (writer->used < CAPACITY)
        return;
    uint64_t checksum = writer->checksum;
    for (int i = 0; i < CAPACITY; i++)
        checksum = squarings(checksum ^ writer->words[i], 8);
    writer->checksum = checksum;
    writer->used = 0;
}

/* Costs next to nothing once it has run out. */
void state_reader(struct reader *reader)
{
    if (!reader->left)
        return;
    reader->left--;
    reader->bits = squarings(reader->bits, 30) + 1;
}
