/* Branches on a buffer's contents, which a predictor learns if it sees them twice. */
#include "functions.h"
#include "work.h"

uint64_t branch_bytes(const uint8_t *bytes, size_t n)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        if (bytes[i] & 1) {
            BARRIER();
            sum += bytes[i];
        }
    }
    return sum;
}

/* The sum of the LEB128 numbers in 64 bytes. */
uint64_t branch_varints(const uint8_t *bytes)
{
    uint64_t sum = 0, number = 0;
    unsigned shift = 0;
    for (int i = 0; i < 64; i++) {
        number |= (uint64_t)(bytes[i] & 127) << (shift & 63);
        shift += 7;
        if (bytes[i] < 128) {
            BARRIER();
            sum += number;
            number = shift = 0;
        }
    }
    return sum;
}

void sort_insertion(uint32_t *values, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        uint32_t value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}
