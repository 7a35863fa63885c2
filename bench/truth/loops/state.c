#include "../functions/functions.h"
#include "../plain/plain.h"

/* With one state, calls that are otherwise independent are the real chain too. */
#define STATE_LOOPS(FUNCTION, STATEMENT, ...)     \
    PLAIN_LOOP(FUNCTION, throughput, __VA_ARGS__) \
    {                                             \
        EACH_CALL(STATEMENT);                     \
    }                                             \
    PLAIN_LOOP(FUNCTION, chained, __VA_ARGS__)    \
    {                                             \
        EACH_CALL(STATEMENT);                     \
    }

static _Alignas(64) uint64_t seed = 1;
static _Alignas(64) struct hash hash;
static _Alignas(64) struct writer writer;
static _Alignas(64) struct reader reader;

STATE_LOOPS(state_generator, state_generator(&seed))
STATE_LOOPS(state_hash, state_hash(&hash, SLOT(64)))
STATE_LOOPS(state_writer, state_writer(&writer, *(uint64_t *)SLOT(8)), .period = 128)

PLAIN_LOOP(state_slow_output, throughput)
{
    EACH_CALL(state_slow_output(&seed));
}

PLAIN_LOOP(state_slow_output, linked)
{
    uint64_t zero = opaque(0), result = 0;
    EACH_CALL(result = state_slow_output(pointer_after(result, zero, &seed)));
}

PLAIN_LOOP(state_reader, throughput)
{
    reader.left = calls;
    EACH_CALL(state_reader(&reader));
}

PLAIN_LOOP(state_reader, chained)
{
    reader.left = calls;
    EACH_CALL(state_reader(&reader));
}
