#include "../helpers.h"

static int order(uint64_t x, uint64_t y)
{
    uint64_t left = __builtin_bswap64(x);
    uint64_t right = __builtin_bswap64(y);
    return (left > right) - (left < right);
}

int memcmp_word(const void *first, const void *second, size_t n)
{
    const uint8_t *a = first;
    const uint8_t *b = second;
    if (n < 4) {
        for (size_t i = 0; i < n; i++)
            if (a[i] != b[i])
                return a[i] - b[i];
        return 0;
    }
    if (n <= 8) {
        uint64_t x = load32(a) | (uint64_t)load32(a + n - 4) << 32;
        uint64_t y = load32(b) | (uint64_t)load32(b + n - 4) << 32;
        return order(x, y);
    }
    for (size_t i = 0; i + 8 < n; i += 8)
        if (load64(a + i) != load64(b + i))
            return order(load64(a + i), load64(b + i));
    return order(load64(a + n - 8), load64(b + n - 8));
}
