/* Functions that are bound by their stores. */
#include "functions.h"
#include "work.h"

/* 512 bytes, as is the copy. */
void store_fill(uint64_t *out, uint64_t word)
{
#pragma GCC unroll 8
    for (int i = 0; i < 64; i++) {
        out[i] = word;
        BARRIER();
    }
}

void store_copy(uint64_t *out, const uint64_t *in)
{
#pragma GCC unroll 8
    for (int i = 0; i < 64; i++) {
        out[i] = in[i];
        BARRIER();
    }
}

void store_scale(float *out, const float *in, float factor)
{
    for (int i = 0; i < 512; i++) {
        out[i] = in[i] * factor;
        BARRIER();
    }
}
