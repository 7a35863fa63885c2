#include "../helpers.h"

static uint8_t clip(int32_t value)
{
    if (value < 0)
        return 0;
    return value > 255 ? 255 : value;
}

void filter4_sliding(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    for (int x = 0; x < w; x++) {
        const uint8_t *in = src + x;
        int32_t above = in[-stride];
        int32_t here = in[0];
        int32_t below = in[stride];
        for (int y = 0; y < h; y++) {
            int32_t next = in[(y + 2) * stride];
            int32_t sum = 54 * here + 16 * below - 4 * above - 2 * next;
            dst[y * stride + x] = clip((sum + 32) >> 6);
            above = here;
            here = below;
            below = next;
        }
    }
}
