/* Structs passed and returned, in registers and in memory. */
#include "functions.h"
#include "work.h"

struct point struct_rotate(struct point point, struct point turn)
{
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        point = (struct point){point.x * turn.x - point.y * turn.y,
                               point.x * turn.y + point.y * turn.x};
    return point;
}

struct pair struct_pair(struct pair pair)
{
    return (struct pair){squarings(pair.slow + pair.fast, 14), squarings(pair.fast, 12) + 1};
}

/* Long beside the five to ten cycles by which one way through memory differs from another. */
static inline __attribute__((always_inline)) uint64_t digest(uint64_t word)
{
    return squarings(squarings(squarings(squarings(word, 60), 60), 60), 60);
}

uint64_t struct_passed(struct record record)
{
    return digest((record.id ^ record.digest) + (record.size ^ record.flags));
}

struct record struct_returned(uint64_t id)
{
    return (struct record){id, digest(id), id + 1, id >> 3};
}
