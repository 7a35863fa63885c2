#include "../helpers.h"

static void move_short(uint8_t *d, const uint8_t *s, size_t n)
{
    if (n >= 8) {
        uint64_t head = load64(s);
        uint64_t tail = load64(s + n - 8);
        store64(d, head);
        store64(d + n - 8, tail);
    } else if (n >= 4) {
        uint32_t head = load32(s);
        uint32_t tail = load32(s + n - 4);
        store32(d, head);
        store32(d + n - 4, tail);
    } else if (n > 0) {
        uint8_t head = s[0];
        uint8_t middle = s[n >> 1];
        d[n - 1] = s[n - 1];
        d[n >> 1] = middle;
        d[0] = head;
    }
}

void *memmove_blocks(void *dst, const void *src, size_t n)
{
    uint8_t *d = dst;
    const uint8_t *s = src;
    if (n <= 16) {
        move_short(d, s, n);
    } else if ((uint64_t)((uintptr_t)d - (uintptr_t)s) >= n) {
        uint64_t tail = load64(s + n - 8);
        for (size_t i = 0; i < n - 8; i += 8)
            store64(d + i, load64(s + i));
        store64(d + n - 8, tail);
    } else {
        uint64_t head = load64(s);
        for (size_t i = n; i > 8; i -= 8)
            store64(d + i - 8, load64(s + i - 8));
        store64(d, head);
    }
    return dst;
}
