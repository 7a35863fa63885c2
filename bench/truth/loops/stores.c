#include "../functions/functions.h"
#include "../plain/plain.h"

/* An output lies right after its input, where no load shares its low address bits with a store
 * that is still in flight. */

PLAIN_LOOP(store_fill, throughput)
{
    EACH_CALL(store_fill(SLOT(512), call));
}

PLAIN_LOOP(store_copy, throughput)
{
    EACH_CALL(uint64_t *in = SLOT(1024); store_copy(in + 64, in));
}

PLAIN_LOOP(store_copy, chained)
{
    PING_PONG(arena, arena + 512, store_copy(out, in));
}

PLAIN_LOOP(store_scale, throughput, .set_up = draw_floats)
{
    EACH_CALL(float *in = SLOT(4096); store_scale(in + 512, in, -1));
}

PLAIN_LOOP(store_scale, chained, .set_up = draw_floats)
{
    PING_PONG(arena, arena + 2048, store_scale(out, in, -1));
}
