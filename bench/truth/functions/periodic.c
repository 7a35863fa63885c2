/* Work that is put off, and paid for every so many calls. */
#include "functions.h"
#include "work.h"

uint64_t period_16(uint64_t x)
{
    static unsigned calls;
    return periodic(x, &calls, 16);
}

/* A batch of values, digested when it is full. */
uint64_t period_256(uint64_t x)
{
    static uint64_t batch[256];
    static unsigned used;
    x = squarings(x, 12);
    batch[used++] = x;
    if (used < 256)
        return x;
    uint64_t digest = x;
    for (; used; used--)
        digest = squarings(digest ^ batch[used - 1], 4);
    return once_done(digest, x);
}

/* No power of two is a whole number of its periods. */
uint64_t period_1000(uint64_t x)
{
    static unsigned calls;
    return periodic(x, &calls, 1000);
}

/* The rare call is a tenth of the cost, and about as long as an interrupt. */
uint64_t period_4096(uint64_t x)
{
    static unsigned calls;
    x = squarings(x, 12);
    if (++calls % 4096)
        return x;
    uint64_t work = x;
    for (int i = 0; i < 512; i++)
        work = squarings(work, 12);
    return once_done(work, x);
}

uint64_t period_65536(uint64_t x)
{
    static unsigned calls;
    return periodic(x, &calls, 65536);
}
