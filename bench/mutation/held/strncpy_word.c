#include "../helpers.h"

char *strncpy_word(char *dst, const char *src, size_t n)
{
    size_t i = 0;
    while (i < n && ((uintptr_t)(src + i) & 7) != 0 && src[i] != 0) {
        dst[i] = src[i];
        i++;
    }
    if (((uintptr_t)(src + i) & 7) == 0) {
        while (n - i >= 8) {
            uint64_t word = load64(src + i);
            if (((word - ONES) & ~word & HIGHS) != 0)
                break;
            store64(dst + i, word);
            i += 8;
        }
    }
    for (; i < n && src[i] != 0; i++)
        dst[i] = src[i];
    for (; n - i >= 8; i += 8)
        store64(dst + i, 0);
    for (; i < n; i++)
        dst[i] = 0;
    return dst;
}
