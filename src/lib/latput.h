/* latput: the cost of a function or a loop in core cycles, from inside your own program.
 * See docs/library.md. The library has no global state, and never prints or exits. */
#ifndef LATPUT_H
#define LATPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LATPUT_API __attribute__((visibility("default")))
#define LATPUT_MAX_EVENTS 32

enum latput_counter {
    LATPUT_COUNTER_AUTO,      /* the PMU where it works, else calibrated */
    LATPUT_COUNTER_PMU,       /* the PMU or an error */
    LATPUT_COUNTER_CALIBRATED /* the timer, converted by reference chains */
};

/* Zero in a field means its default; so does a null pointer for all of them. */
struct latput_options {
    double precision;   /* half-width of the 95% interval over the figure: 0.01 */
    double max_seconds; /* 2 */
    enum latput_counter counter;
    const char *const *events; /* names as for --events, ending in NULL */
};

struct latput_figure {
    bool measured;            /* if not, `cause` says why and all else is zero */
    bool converged;           /* if not, `cause` gives the likely reason */
    bool at_floor;            /* an empty function costs as much: an upper bound */
    bool not_chained;         /* the chain does not bind the loop: an upper bound */
    bool kernel_time;         /* calibrated despite a PMU, which would miss the kernel's share */
    double cycles, low, high; /* per call, with the 95% interval */
    double ns;
    double systematic; /* cycles either way that the link leaves unknown */
    double modes[2];   /* where rounds fell on two distinct values; else zero */
    unsigned rounds;
    double events[LATPUT_MAX_EVENTS]; /* per call, in the order asked for */
    const char *cause;
};

struct latput_error {
    char text[400];
};

struct latput_result {
    struct latput_figure latency, throughput;
    enum latput_counter counter; /* the one that was used */
    double ghz;
    struct latput_error error; /* when the call returns false */
};

/* Calls TARGET in place of a function, with the arguments that ROW holds. Stores the result and
 * returns its size. */
typedef size_t latput_caller(void (*target)(void), const void *row, void *result);

struct latput_function {
    void (*address)(void);
    latput_caller *caller;
    size_t row_size, row_alignment;
};

/* What LATPUT_FUNCTION needs. In C++, the types of the arguments choose among overloads. */
#ifdef __cplusplus
extern "C++" {
template <class Result, class... Arguments> struct latput_overloads {
    template <class Function> static Function *choose(Function *function, int)
    {
        return function;
    }
    static Result (*choose(Result (*function)(Arguments...), long))(Arguments...)
    {
        return function;
    }
    template <class = void>
    static Result (*choose(Result (*function)(const Arguments &...), ...))(const Arguments &...)
    {
        return function;
    }
};
template <class Result, class... Arguments>
latput_overloads<Result, Arguments...> latput_overloads_for(Arguments...);
}
#define LATPUT_ADDRESS(FUNCTION, ...)                                                       \
    decltype(latput_overloads_for<decltype((FUNCTION)(__VA_ARGS__))>(__VA_ARGS__))::choose( \
        FUNCTION, 0)
#define LATPUT_DEFINE_TARGET(NAME, FUNCTION, ...)                     \
    static void (*NAME##_target(const NAME##_row *row))(void)         \
    {                                                                 \
        (void)row;                                                    \
        return (void (*)(void))LATPUT_ADDRESS(FUNCTION, __VA_ARGS__); \
    }
#define LATPUT_TARGET(NAME, FUNCTION) NAME##_target(0)
#else
#define LATPUT_ADDRESS(FUNCTION, ...) &(FUNCTION)
#define LATPUT_DEFINE_TARGET(NAME, FUNCTION, ...)
#define LATPUT_TARGET(NAME, FUNCTION) (void (*)(void))(FUNCTION)
#endif

/* Defines NAME, at file scope, for latput_time_function. FUNCTION must return a value. The last
 * parameter is its argument list, in terms of `const ROW_TYPE *row`. */
#define LATPUT_FUNCTION(NAME, FUNCTION, ROW_TYPE, ...)                                        \
    typedef ROW_TYPE NAME##_row;                                                              \
    static size_t NAME##_caller(void (*target)(void), const void *any_row, void *result)      \
    {                                                                                         \
        const NAME##_row *row = (const NAME##_row *)any_row;                                  \
        __typeof__((FUNCTION)(__VA_ARGS__)) value =                                           \
            ((__typeof__(LATPUT_ADDRESS(FUNCTION, __VA_ARGS__)))target)(__VA_ARGS__);         \
        (void)sizeof(char[sizeof value <= 128 ? 1 : -1]); /* the limit on a result */         \
        memcpy(result, &value, sizeof value);                                                 \
        return sizeof value;                                                                  \
    }                                                                                         \
    LATPUT_DEFINE_TARGET(NAME, FUNCTION, __VA_ARGS__)                                         \
    static const struct latput_function NAME = {LATPUT_TARGET(NAME, FUNCTION), NAME##_caller, \
                                                sizeof(ROW_TYPE), __alignof__(ROW_TYPE)}

/* Latency and reciprocal throughput of FUNCTION over COUNT rows, drawn in random order. */
LATPUT_API bool latput_time_function(const struct latput_function *function, const void *rows,
                                     size_t count, const struct latput_options *options,
                                     struct latput_result *result);

/* A loop of your own. It must also accept zero iterations, whose time is taken out. */
typedef void latput_loop(size_t iterations, void *data);

/* Cycles per iteration of two loops, as written: in LATENCY each iteration should wait for the one
 * before, in THROUGHPUT not. Either may be NULL. */
LATPUT_API bool latput_time_loops(latput_loop *latency, latput_loop *throughput, void *data,
                                  const struct latput_options *options,
                                  struct latput_result *result);

#ifdef __cplusplus
}
#endif

#endif
