/* The fixed text of a function's harness. It follows worker/program.h there; source.c writes the
 * uses of these macros, and `latput_function`, `struct latput_row` and `latput_arguments`. */
#pragma once

#define LATPUT_CLASS(TYPE) __builtin_classify_type(*(TYPE *)0)
#define LATPUT_TIMES_8(...)                                                                    \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
        __VA_ARGS__
#define LATPUT_MINUS_3(TYPE) __builtin_choose_expr(LATPUT_CLASS(TYPE) == 9, -3 - 3.0i, -3)

/* Defines NAME_pattern for LATPUT_TYPE. Braces are left out so that the compiler deals the values
 * out to whatever fields TYPE has; it drops the rest. */
#define LATPUT_PATTERN(NAME, TYPE)                                                             \
    typedef TYPE NAME;                                                                         \
    _Static_assert(sizeof(NAME) <= 128, "a value is larger than latput's limit of 128 bytes"); \
    _Static_assert(__alignof__(NAME) <= LATPUT_VECTOR_BYTES,                                   \
                   "a vector this wide needs --cflags such as -mavx");                         \
    static const struct {                                                                      \
        NAME value;                                                                            \
    } NAME##_pattern = {LATPUT_MINUS_3(NAME), LATPUT_TIMES_8(LATPUT_TIMES_8(-3, -3))}

#define LATPUT_TYPE(NAME)                                                                      \
    {                                                                                          \
        sizeof(NAME), LATPUT_CLASS(NAME) == 5,                                                 \
            (__typeof__(__builtin_choose_expr(LATPUT_CLASS(NAME) == 1, *(NAME *)0, 0)))-1 > 0, \
            &NAME##_pattern                                                                    \
    }

#define LATPUT_MEMBER_TYPE(MEMBER) __typeof__(((struct latput_row *)0)->MEMBER)

/* CALL calls latput_target with the row at latput_any. */
#define LATPUT_CALLER_WITH_RESULT(CALL)                                                            \
    extern void (*latput_target)(void);                                                            \
    extern const void *latput_any;                                                                 \
    LATPUT_PATTERN(latput_result, __typeof__(CALL));                                               \
    static size_t latput_caller(void (*latput_target)(void), const void *latput_any, void *result) \
    {                                                                                              \
        latput_result value = CALL;                                                                \
        __builtin_memcpy(result, &value, sizeof value);                                            \
        return sizeof value;                                                                       \
    }                                                                                              \
    enum { latput_result_alignment = __alignof__(latput_result) }

#define LATPUT_CALLER_WITHOUT_RESULT(CALL)                                                         \
    static size_t latput_caller(void (*latput_target)(void), const void *latput_any, void *result) \
    {                                                                                              \
        CALL;                                                                                      \
        return 0;                                                                                  \
    }                                                                                              \
    enum { latput_result_alignment = 1 }

#define LATPUT_SIGNATURE(...)                                                                     \
    static const struct latput_signature latput_signature = {                                     \
        latput_arguments, latput_argument_count, sizeof(struct latput_row),                       \
        __alignof__(struct latput_row) > latput_result_alignment ? __alignof__(struct latput_row) \
                                                                 : latput_result_alignment,       \
        __VA_ARGS__}

#define LATPUT_LINKED(FINDER, SYMBOL)            \
    extern latput_function SYMBOL;               \
    static latput_code_address *FINDER(void)     \
    {                                            \
        return (latput_code_address *)&(SYMBOL); \
    }

#define LATPUT_LOADED(FINDER, LIBRARY, SYMBOL) \
    static latput_code_address *FINDER(void)   \
    {                                          \
        return latput_load(LIBRARY, SYMBOL);   \
    }
