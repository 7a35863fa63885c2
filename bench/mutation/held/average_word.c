#include "../helpers.h"

static uint64_t mean(uint64_t a, uint64_t b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f7f7f7f7fu);
}

void average_word(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    if (w == 4) {
        for (; h >= 2; h -= 2) {
            uint64_t a = load32(dst) | (uint64_t)load32(dst + stride) << 32;
            uint64_t b = load32(src) | (uint64_t)load32(src + stride) << 32;
            store32(dst, mean(a, b));
            store32(dst + stride, mean(a, b) >> 32);
            dst += 2 * stride;
            src += 2 * stride;
        }
        if (h > 0)
            store32(dst, mean(load32(dst), load32(src)));
        return;
    }
    for (; h > 0; h--) {
        for (int x = 0; x < w; x += 8)
            store64(dst + x, mean(load64(dst + x), load64(src + x)));
        dst += stride;
        src += stride;
    }
}
