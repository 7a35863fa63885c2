#include "../helpers.h"

uint64_t sub_compare(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    uint64_t borrow = x[0] < y[0];
    z[0] = x[0] - y[0];
    for (int i = 1; i < 4; i++) {
        uint64_t difference = x[i] - y[i];
        uint64_t next = x[i] < y[i];
        next |= difference < borrow;
        z[i] = difference - borrow;
        borrow = next;
    }
    return borrow;
}
