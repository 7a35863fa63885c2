/* How a function of the suite is given to latput_time_function. */
#ifndef ROWS_H
#define ROWS_H

#include <latput.h>

struct rows {
    const struct latput_function *function;
    size_t count;
    void (*fill)(void *row);
};

/* COUNT rows, each made by FILL. The rest is the argument list, in terms of `row`. */
#define ROWS(FUNCTION, ROW_TYPE, COUNT, FILL, ...)                      \
    LATPUT_FUNCTION(timed_##FUNCTION, FUNCTION, ROW_TYPE, __VA_ARGS__); \
    const struct rows rows_##FUNCTION = {&timed_##FUNCTION, (COUNT), (FILL)}

#endif
