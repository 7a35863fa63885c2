#include "probes.h"

#include "plain.h"

#define NOPS(COUNT) __asm__ volatile(".rept " #COUNT "\nnop\n.endr")

/* Written out: a compiler may decline to unroll, and a loop's branch can outlast one addition. */
#define FOUR_TIMES(STATEMENT) STATEMENT STATEMENT STATEMENT STATEMENT
#define LAP(STATEMENT) FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(STATEMENT)))

void add_chain(size_t laps)
{
    /* Register to register: some cores fold additions of constants. */
    uint64_t sum = 0, step = opaque(1);
    while (laps--) {
        LAP(sum += step; __asm__ volatile("" : "+r"(sum));)
    }
}

/* A lap of each operation that known chains are made of. They also check the reference, since an
 * operation takes a whole number of cycles. */
PLAIN_LOOP(long_lap, chained)
{
    uint64_t x = opaque(3);
    while (calls--) {
        LAP(x *= x; __asm__ volatile("" : "+r"(x));)
    }
}

#define FLOATING_LAP(TYPE)            \
    PLAIN_LOOP(TYPE##_lap, chained)   \
    {                                 \
        static volatile TYPE one = 1; \
        TYPE x = one;                 \
        while (calls--) {             \
            LAP(x *= x;)              \
        }                             \
        one = x;                      \
    }
FLOATING_LAP(float)
FLOATING_LAP(double)

/* A busy sibling takes issue slots. */
static void issue_canary(size_t laps)
{
    while (laps--)
        NOPS(360);
}

static volatile double dividend = 1.7, quotient;

static inline void divide_slowly(void)
{
    quotient = dividend / 1.1 / 1.3 / 0.7 / 0.9;
}

/* A sibling that issues little still takes half the reorder buffer. Two laps' divisions overlap
 * only if the NOPs between them fit in it; for most cores one of these sizes fits only the whole.
 */
#define REORDER_CANARY(COUNT)                       \
    static void reorder_canary_##COUNT(size_t laps) \
    {                                               \
        while (laps--) {                            \
            divide_slowly();                        \
            NOPS(COUNT);                            \
        }                                           \
    }
REORDER_CANARY(80)
REORDER_CANARY(140)
REORDER_CANARY(280)

void (*const canaries[CANARIES])(size_t laps) = {issue_canary, reorder_canary_80,
                                                 reorder_canary_140, reorder_canary_280};
