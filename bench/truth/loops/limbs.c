#include "../functions/functions.h"
#include "../plain/plain.h"

struct operands {
    uint64_t out[8], a[8], b[8], unused[8];
};

#define THROUGHPUT(FUNCTION, ...)                                               \
    PLAIN_LOOP(FUNCTION, throughput)                                            \
    {                                                                           \
        EACH_CALL(struct operands *o = SLOT(sizeof *o); FUNCTION(__VA_ARGS__)); \
    }

THROUGHPUT(limbs_multiply, o->out, o->a, o->b)
THROUGHPUT(limbs_square, o->out, o->a)
THROUGHPUT(limbs_add, o->out, o->a, o->b)
THROUGHPUT(limbs_scale, o->out, o->a, o->b)

static struct operands *const first = (struct operands *)arena;

PLAIN_LOOP(limbs_multiply, chained)
{
    PING_PONG(first->out, first->a, limbs_multiply(out, in, first->b));
}

PLAIN_LOOP(limbs_square, chained)
{
    PING_PONG(first->out, first->a, limbs_square(out, in));
}

PLAIN_LOOP(limbs_add, chained)
{
    PING_PONG(first->out, first->a, limbs_add(out, in, first->b));
}

PLAIN_LOOP(limbs_scale, chained)
{
    PING_PONG(first->out, first->a, limbs_scale(out, in, first->b));
}
