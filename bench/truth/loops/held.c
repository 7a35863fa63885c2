#include "../functions/functions.h"
#include "../plain/plain.h"

#include <string.h>

/* With one state and no result, calls that are otherwise independent are the real chain too. */
#define STATE_LOOPS(FUNCTION, STATEMENT, ...)     \
    PLAIN_LOOP(FUNCTION, throughput, __VA_ARGS__) \
    {                                             \
        EACH_CALL(STATEMENT);                     \
    }                                             \
    PLAIN_LOOP(FUNCTION, chained, __VA_ARGS__)    \
    {                                             \
        EACH_CALL(STATEMENT);                     \
    }

#define IN_PLACE_LOOPS(FUNCTION, BYTES)     \
    PLAIN_LOOP(FUNCTION, throughput)        \
    {                                       \
        EACH_CALL(FUNCTION(SLOT(BYTES)));   \
    }                                       \
    PLAIN_LOOP(FUNCTION, chained)           \
    {                                       \
        EACH_CALL(FUNCTION((void *)arena)); \
    }

/* Both loops of CALL, an expression of `bytes`, which has SLOT_BYTES to itself. */
#define BUFFER_LOOPS(FUNCTION, SLOT_BYTES, CALL, ...)                             \
    PLAIN_LOOP(FUNCTION, throughput, __VA_ARGS__)                                 \
    {                                                                             \
        EACH_CALL(uint8_t *bytes = SLOT(SLOT_BYTES); CALL);                       \
    }                                                                             \
    PLAIN_LOOP(FUNCTION, linked, __VA_ARGS__)                                     \
    {                                                                             \
        uint64_t zero = opaque(0), result = 0;                                    \
        EACH_CALL(uint8_t *bytes = pointer_after(result, zero, SLOT(SLOT_BYTES)); \
                  result = (CALL));                                               \
    }

PLAIN_LOOP(held_bezier, throughput, .set_up = draw_doubles)
{
    EACH_CALL(const double *d = SLOT(64); held_bezier(d[0], d[1], d[2], d[3], d[4], d[5], d[6]));
}

PLAIN_LOOP(held_bezier, chained)
{
    double x = 0.7;
    EACH_CALL(x = held_bezier(x, x, x, x, x, x, x));
}

PLAIN_LOOP(held_flow_hash, throughput)
{
    EACH_CALL(const uint64_t *w = SLOT(128);
              held_flow_hash(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]));
}

PLAIN_LOOP(held_flow_hash, chained)
{
    uint64_t x = 3;
    EACH_CALL(x = held_flow_hash(x, x, x, x, x, x, x, x, x));
}

PLAIN_LOOP(held_attitude, throughput, .set_up = draw_floats)
{
    EACH_CALL(held_attitude(*(struct quaternion *)SLOT(sizeof(struct quaternion))));
}

PLAIN_LOOP(held_attitude, chained)
{
    struct quaternion q = {0.5f, 0.5f, 0.5f, 0.5f};
    EACH_CALL(q = held_attitude(q));
}

/* The three fields come back in one register. */
PLAIN_LOOP(held_date, linked)
{
    uint64_t zero = opaque(0), fields = 0;
    EACH_CALL(struct date date = held_date(after(fields, zero, *(uint64_t *)SLOT(8)));
              memcpy(&fields, &date, sizeof fields));
}

PLAIN_LOOP(held_field_multiply, throughput)
{
    EACH_CALL(uint64_t *limbs = SLOT(256); held_field_multiply(limbs + 16, limbs, limbs + 8));
}

PLAIN_LOOP(held_field_multiply, chained)
{
    PING_PONG(arena, arena + 64, held_field_multiply(out, in, (uint64_t *)arena + 16));
}

PLAIN_LOOP(held_field_square, throughput)
{
    EACH_CALL(uint64_t *limbs = SLOT(128); held_field_square(limbs + 8, limbs));
}

PLAIN_LOOP(held_field_square, chained)
{
    PING_PONG(arena, arena + 64, held_field_square(out, in));
}

IN_PLACE_LOOPS(held_transform, 128)
IN_PLACE_LOOPS(held_chacha, 64)

static _Alignas(64) uint64_t generator[4] = {1, 2, 3, 4};
static _Alignas(64) struct authenticator mac;
static _Alignas(64) struct pool pool;
static _Alignas(64) struct sketch sketch;
static _Alignas(64) struct journal journal;

PLAIN_LOOP(held_xoshiro, throughput)
{
    EACH_CALL(held_xoshiro(generator));
}

static void start_mac(void)
{
    authenticator_start(&mac);
}

STATE_LOOPS(held_authenticate, held_authenticate(&mac, SLOT(64)), .set_up = start_mac)

PLAIN_LOOP(held_pool_draw, throughput, .period = POOL_WORDS)
{
    EACH_CALL(held_pool_draw(&pool));
}

STATE_LOOPS(held_sketch_add, held_sketch_add(&sketch, *(uint64_t *)SLOT(8)),
            .period = SKETCH_PERIOD)

BUFFER_LOOPS(held_crc, 128, held_crc(bytes, 96), .set_up = build_slices)

PLAIN_LOOP(held_search, linked, .fresh_bytes = 4, .set_up = build_bounds)
{
    uint32_t zero = opaque(0), rank = 0;
    EACH_CALL(rank = held_search(after(rank, zero, *(uint32_t *)SLOT(4))));
}

KEY_LOOPS(held_bloom, UINT32_MAX, .set_up = build_filter, .warm_up_calls = 1 << 18)
BUFFER_LOOPS(held_map_join, 64, held_map_join((uint32_t *)bytes), .set_up = build_map,
             .fresh_bytes = 64, .below = MAP_KEYS)
KEY_LOOPS(held_inverse, 900)

BUFFER_LOOPS(held_quoted_length, 64, held_quoted_length(bytes, 60), .fresh_bytes = 64)

PLAIN_LOOP(held_quicksort, throughput, .fresh_bytes = 512)
{
    EACH_CALL(held_quicksort(SLOT(512), 50));
}

BUFFER_LOOPS(held_edit_distance, 512, held_edit_distance(bytes, bytes + 256))

STATE_LOOPS(held_journal_add, held_journal_add(&journal, *(uint32_t *)SLOT(4)),
            .set_up = open_zero_device, .period = JOURNAL_LINES)
BUFFER_LOOPS(held_read, 256, held_read(bytes, 256), .set_up = open_zero_device)
