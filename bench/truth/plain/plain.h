/* What a plain loop is written with. Neither it nor its timer shares code with latput. */
#ifndef PLAIN_H
#define PLAIN_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A loop is timed in many windows, each of a whole number of periods. */
struct plain_loop {
    void (*run)(size_t calls);
    void (*set_up)(void); /* once, untimed */
    size_t period;        /* calls after which the cost repeats, if more than one */
    size_t warm_up_calls; /* where a few milliseconds do not reach the steady state */
    /* Where the cost depends on values: a call's bytes of the arena. They are drawn again before
     * each window, which is short enough to use them only once. */
    size_t fresh_bytes;
    uint32_t below; /* if not zero, fresh bytes are uint32_t values, uniform below this */
};

/* Starts the definition of a loop, whose body makes `calls` calls. KIND is one of:
 *   throughput  the calls are independent
 *   chained     each call's output is the next one's input
 *   linked      each call's arguments wait for the result before, through after()
 * Further fields of struct plain_loop may follow it. */
#define PLAIN_LOOP(FUNCTION, KIND, ...)                                                  \
    static void run_##FUNCTION##_##KIND(size_t calls);                                   \
    const struct plain_loop plain_##FUNCTION##_##KIND = {.run = run_##FUNCTION##_##KIND, \
                                                         __VA_ARGS__};                   \
    static void run_##FUNCTION##_##KIND(size_t calls)

/* PREFIX_NAME in this program, or NULL. No list of loops then has to be kept. */
static inline const void *find_symbol(const char *prefix, const char *name)
{
    char symbol[200];
    snprintf(symbol, sizeof symbol, "%s_%s", prefix, name);
    return dlsym(RTLD_DEFAULT, symbol);
}

/* Several calls share a branch and the arithmetic of SLOT, so that the loop's own work counts for
 * little against a cheap function. STATEMENT may use `call`, the call's number. */
enum { UNROLL = 8 };
#define EACH_CALL(STATEMENT)                                                          \
    size_t group = 0;                                                                 \
    for (; group + UNROLL <= calls; group += UNROLL)                                  \
    _Pragma("GCC unroll 8") for (size_t member = 0; member < UNROLL; member++)        \
        ONE_CALL(STATEMENT) for (size_t member = 0; group + member < calls; member++) \
            ONE_CALL(STATEMENT)
#define ONE_CALL(STATEMENT)                                   \
    {                                                         \
        __attribute__((unused)) size_t call = group + member; \
        STATEMENT;                                            \
    }

/* In EACH_CALL, the call's share of the arena, in rotation. BYTES is a power of two. An opaque base
 * keeps the compiler from working out each address on its own. */
#define SLOT(BYTES)                                                      \
    ((void *)(opaque((uintptr_t)arena + group * (BYTES) % ARENA_BYTES) + \
              member * (BYTES) % ARENA_BYTES))

/* Each call writes `out` from `in`, which the call before wrote. */
#define PING_PONG(FIRST, SECOND, STATEMENT) \
    void *out = (FIRST), *in = (SECOND);    \
    EACH_CALL(STATEMENT; void *written = out; out = in; in = written)

/* Random bytes that hold all arguments and buffers, in half of a small L1 cache. */
enum { ARENA_BYTES = 16384 };
extern unsigned char arena[ARENA_BYTES];

uint64_t random_word(void);
uint32_t random_below(uint32_t limit);
double random_between(double low, double high);
void draw_bytes(size_t bytes);
void draw_below(size_t count, uint32_t limit);
/* Fill the arena with values from 0.5 to 2. */
void draw_doubles(void);
void draw_floats(void);

static inline uint64_t opaque(uint64_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* ARGUMENT, two cycles after RESULT is ready. ZERO is opaque(0), taken outside the loop. */
static inline uint64_t after(uint64_t result, uint64_t zero, uint64_t argument)
{
    return (result & zero) | argument;
}

static inline void *pointer_after(uint64_t result, uint64_t zero, void *argument)
{
    return (void *)after(result, zero, opaque((uintptr_t)argument));
}

/* Both loops of a function from one uint64_t to another, whose cost does not depend on it. */
#define WORD_LOOPS(FUNCTION, ...)                                 \
    PLAIN_LOOP(FUNCTION, throughput, __VA_ARGS__)                 \
    {                                                             \
        EACH_CALL(FUNCTION(*(uint64_t *)SLOT(sizeof(uint64_t)))); \
    }                                                             \
    PLAIN_LOOP(FUNCTION, chained, __VA_ARGS__)                    \
    {                                                             \
        uint64_t x = 3;                                           \
        EACH_CALL(x = FUNCTION(x));                               \
    }

/* Both loops of a function of a uint32_t, which is drawn afresh below LIMIT for each call. */
#define KEY_LOOPS(FUNCTION, LIMIT, ...)                                               \
    PLAIN_LOOP(FUNCTION, throughput, .fresh_bytes = 4, .below = (LIMIT), __VA_ARGS__) \
    {                                                                                 \
        EACH_CALL(FUNCTION(*(uint32_t *)SLOT(4)));                                    \
    }                                                                                 \
    PLAIN_LOOP(FUNCTION, linked, .fresh_bytes = 4, .below = (LIMIT), __VA_ARGS__)     \
    {                                                                                 \
        uint32_t zero = opaque(0), result = 0;                                        \
        EACH_CALL(result = FUNCTION(after(result, zero, *(uint32_t *)SLOT(4))));      \
    }

#endif
