/* Held out: tables of 4 KiB to 128 MiB, a hash table and a memo. */
#include "functions.h"
#include "work.h"

#include <stdlib.h>
#include <string.h>

static inline uint64_t scramble(uint64_t x)
{
    x = (x + 1) * 0xd6e8feb86659fd93;
    return (x ^ x >> 32) * 0xd6e8feb86659fd93;
}

static uint32_t slices[4][256];

void build_slices(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int slice = 0; slice < 4; slice++) {
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78 : 0);
            slices[slice][byte] = crc;
        }
    }
}

/* CRC-32C, four bytes at a time. N is a multiple of four. */
uint32_t held_crc(const uint8_t *bytes, size_t n)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < n; i += 4) {
        uint32_t word;
        memcpy(&word, bytes + i, sizeof word);
        crc ^= word;
        crc = slices[3][crc & 255] ^ slices[2][crc >> 8 & 255] ^ slices[1][crc >> 16 & 255] ^
              slices[0][crc >> 24];
    }
    return ~crc;
}

enum { BOUND_BITS = 15 };
static uint32_t bounds[1 << BOUND_BITS];

/* Evenly spread over all keys, in the order of a heap: 128 KiB. */
void build_bounds(void)
{
    for (uint32_t level = 0; level < BOUND_BITS; level++)
        for (uint32_t i = 0; i < 1u << level; i++)
            bounds[(1u << level) + i] = (2 * i + 1) << (31 - level);
}

/* A binary search without a branch. */
uint32_t held_search(uint32_t key)
{
    size_t node = 1;
#pragma GCC unroll 16
    for (int level = 0; level < BOUND_BITS; level++)
        node = 2 * node + (bounds[node] <= key);
    return node - (1 << BOUND_BITS);
}

enum { FILTER_WORDS = (128 << 20) / sizeof(uint64_t) };
static uint64_t *filter;

void build_filter(void)
{
    free(filter);
    filter = aligned_alloc(4096, FILTER_WORDS * sizeof *filter);
    if (!filter)
        abort();
    for (size_t i = 0; i < FILTER_WORDS; i++)
        filter[i] = scramble(i);
}

/* A Bloom filter's eight probes, which do not wait for each other. */
uint32_t held_bloom(uint32_t key)
{
    uint64_t hash = scramble(key), step = scramble(hash), found = 1;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, hash += step)
        found &= filter[(hash >> 40) % FILTER_WORDS] >> (hash >> 34 & 63);
    return found;
}

enum { MAP_SLOTS = 2048 };
static struct {
    uint32_t key, value; /* a value of 0 marks a free slot */
} map[MAP_SLOTS];

static inline size_t probe(uint32_t key)
{
    size_t slot = (scramble(key) >> 40) % MAP_SLOTS;
    while (map[slot].value && map[slot].key != key)
        slot = (slot + 1) % MAP_SLOTS;
    return slot;
}

/* Holds the even keys below MAP_KEYS. */
void build_map(void)
{
    for (uint32_t key = 0; key < MAP_KEYS; key += 2) {
        size_t slot = probe(key);
        map[slot].key = key;
        map[slot].value = key + 1;
    }
}

/* A join of twelve keys, by linear probing in a table that is two thirds full. Half are absent. */
uint32_t held_map_join(const uint32_t *keys)
{
    uint32_t sum = 0;
    for (int i = 0; i < 12; i++)
        sum += map[probe(keys[i])].value;
    return sum;
}

/* By Fermat's little theorem, modulo the prime 2^31 - 1. */
static inline uint32_t invert(uint32_t x)
{
    uint64_t power = x;
#pragma GCC unroll 30
    for (int bit = 29; bit >= 0; bit--) {
        power = power * power % INT32_MAX;
        if (bit != 1)
            power = power * x % INT32_MAX;
    }
    return power;
}

/* A two-way cache that evicts the less recently used. All zeros is a valid start: 0 gives 0. */
uint32_t held_inverse(uint32_t key)
{
    static struct way {
        uint32_t key, value;
    } sets[256][2];
    struct way *set = sets[key % 256];
    if (set[0].key == key)
        return set[0].value;
    struct way found = set[1];
    if (found.key != key)
        found = (struct way){key, invert(key)};
    set[1] = set[0];
    set[0] = found;
    return found.value;
}
