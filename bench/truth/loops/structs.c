#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(struct_rotate, throughput, .set_up = draw_doubles)
{
    EACH_CALL(const struct point *p = SLOT(2 * sizeof *p); struct_rotate(p[0], p[1]));
}

PLAIN_LOOP(struct_pair, throughput)
{
    EACH_CALL(struct_pair(*(struct pair *)SLOT(sizeof(struct pair))));
}

PLAIN_LOOP(struct_pair, chained)
{
    struct pair pair = {3, 5};
    EACH_CALL(pair = struct_pair(pair));
}

PLAIN_LOOP(struct_passed, throughput)
{
    EACH_CALL(struct_passed(*(struct record *)SLOT(sizeof(struct record))));
}

PLAIN_LOOP(struct_returned, throughput)
{
    EACH_CALL(struct_returned(*(uint64_t *)SLOT(sizeof(uint64_t))));
}

/* The slow field joins last, so that gathering the others costs nothing. */
PLAIN_LOOP(struct_returned, linked)
{
    uint64_t zero = opaque(0), id = 3;
    EACH_CALL(struct record r = struct_returned(id);
              id = after(r.digest, zero, opaque(after(r.id | r.size | r.flags, zero, call))));
}
