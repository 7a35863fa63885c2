/* Functions that update one buffer. */
#include "functions.h"
#include "work.h"

void in_place_word(uint64_t *word)
{
    *word = squarings(*word, 10) + 1;
}

/* Four words, through rounds of additions, rotations and exclusive ors. */
void in_place_permute(uint64_t *block)
{
    uint64_t a = block[0], b = block[1], c = block[2], d = block[3];
#pragma GCC unroll 8
    for (int round = 0; round < 8; round++) {
        a += b;
        c += d;
        b = rotate_left(b, 13) ^ a;
        d = rotate_left(d, 16) ^ c;
        a += d;
        c += b;
        b = rotate_left(b, 17) ^ c;
        d = rotate_left(d, 21) ^ a;
    }
    block[0] = a;
    block[1] = b;
    block[2] = c;
    block[3] = d;
}

/* Running sums of 32 values. The next call can start on the first before the last is written. */
void in_place_sums(uint32_t *values)
{
    uint32_t sum = 0;
#pragma GCC unroll 32
    for (int i = 0; i < 32; i++) {
        sum = (sum + values[i]) * 0x01000193;
        values[i] = sum;
    }
}
