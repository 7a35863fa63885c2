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

/* Bound by the multipliers, so that it matters little how a caller copies the record. */
uint64_t struct_passed(struct record record)
{
    return (squarings(record.id, 16) ^ squarings(record.digest, 16)) +
           (squarings(record.size, 16) ^ squarings(record.flags, 16));
}

/* Long beside the few cycles by which one way through memory differs from another. */
struct record struct_returned(uint64_t id)
{
    return (struct record){id, squarings(squarings(id, 60), 60), id + 1, id >> 3};
}
