/* A slow function behind a direct-mapped cache. The range of the keys sets the share of hits. */
#include "functions.h"
#include "work.h"

enum { ENTRIES = 1024 };

/* All zeros is a valid start: key 0 has the value 0, and no other entry matches it. */
struct entry {
    uint32_t key, value;
};

static inline __attribute__((always_inline)) uint32_t recall(struct entry *memo, uint32_t key)
{
    struct entry *entry = &memo[key % ENTRIES];
    if (entry->key != key)
        *entry = (struct entry){key, squarings(key, 48)};
    return entry->value;
}

uint32_t memo_hit(uint32_t key)
{
    static struct entry memo[ENTRIES];
    return squarings(recall(memo, key), 10);
}

uint32_t memo_miss(uint32_t key)
{
    static struct entry memo[ENTRIES];
    return recall(memo, key);
}

uint32_t memo_mixed(uint32_t key)
{
    static struct entry memo[ENTRIES];
    return squarings(recall(memo, key), 2);
}
