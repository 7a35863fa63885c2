#include "../helpers.h"

unsigned sad_ordered(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int w, int h)
{
    unsigned sum = 0;
    for (int x = 0; x < w; x++)
        for (ptrdiff_t y = 0, at = x; y < h; y++, at += stride)
            sum += a[at] > b[at] ? a[at] - b[at] : b[at] - a[at];
    return sum;
}

/* Reads all of the border that it is allowed. */
void filter8_copied(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    uint8_t block[40][40] = {0};
    for (int y = -4; y < h + 4; y++)
        memcpy(block[y + 4], src + y * stride - 4, w + 8);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            const uint8_t *p = &block[y + 4][x + 4];
            int sum = 40 * (p[0] + p[1]) - 11 * (p[-1] + p[2]) + 4 * (p[-2] + p[3]) - p[-3] - p[4];
            dst[y * stride + x] = sum < 0 ? 0 : sum > 255 * 64 ? 255 : (sum + 32) / 64;
        }
}
