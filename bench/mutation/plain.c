#include "plain.h"

#include <stdlib.h>

unsigned plain_sad(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int w, int h)
{
    unsigned sum = 0;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            sum += abs(a[y * stride + x] - b[y * stride + x]);
    return sum;
}

void plain_average(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            dst[y * stride + x] = (dst[y * stride + x] + src[y * stride + x] + 1) / 2;
}

static uint8_t filtered(const uint8_t *first, ptrdiff_t step, const int *taps, int count)
{
    int sum = 32;
    for (int i = 0; i < count; i++)
        sum += taps[i] * first[i * step];
    return sum < 0 ? 0 : sum / 64 > 255 ? 255 : sum / 64;
}

void plain_filter4(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    static const int taps[] = {-4, 54, 16, -2};
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            dst[y * stride + x] = filtered(src + (y - 1) * stride + x, stride, taps, 4);
}

void plain_filter8(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    static const int taps[] = {-1, 4, -11, 40, 40, -11, 4, -1};
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            dst[y * stride + x] = filtered(src + y * stride + x - 3, 1, taps, 8);
}

uint64_t plain_add(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    uint128_t sum = 0;
    for (int i = 0; i < 4; i++) {
        sum = (sum >> 64) + x[i] + y[i];
        z[i] = sum;
    }
    return sum >> 64;
}

uint64_t plain_sub(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    __int128 sum = 0;
    for (int i = 0; i < 4; i++) {
        sum = (sum >> 64) + x[i] - y[i];
        z[i] = sum;
    }
    return sum < 0;
}

void plain_mul(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    memset(z, 0, 64);
    for (int i = 0; i < 4; i++) {
        uint128_t sum = 0;
        for (int j = 0; j < 4; j++) {
            sum = (sum >> 64) + (uint128_t)x[i] * y[j] + z[i + j];
            z[i + j] = sum;
        }
        z[i + 4] = sum >> 64;
    }
}

void plain_square(uint64_t *z, const uint64_t *x)
{
    plain_mul(z, x, x);
}

void plain_reduce(uint64_t *z, const uint64_t *x)
{
    static const uint64_t prime[4] = {-19, -1, -1, INT64_MAX}, wrap[4] = {38};
    uint64_t t[8], folded[8];
    memcpy(t, x, sizeof t);
    while (t[4] | t[5] | t[6] | t[7]) {
        plain_mul(folded, t + 4, wrap);
        folded[4] += plain_add(folded, folded, t);
        memcpy(t, folded, sizeof t);
    }
    do
        memcpy(z, t, 32);
    while (!plain_sub(t, t, prime));
}

void plain_addmod(uint64_t *z, const uint64_t *x, const uint64_t *y)
{
    uint64_t sum[8] = {0};
    sum[4] = plain_add(sum, x, y);
    plain_reduce(z, sum);
}
