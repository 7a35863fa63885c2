#include "../helpers.h"

int strcmp_word(const char *first, const char *second)
{
    const uint8_t *a = (const void *)first;
    const uint8_t *b = (const void *)second;
    for (;;) {
        if (((uintptr_t)a & 4095) <= 4088 && ((uintptr_t)b & 4095) <= 4088) {
            uint64_t x = load64(a);
            uint64_t y = load64(b);
            uint64_t stops = (x ^ y) | ((x - 0x0101010101010101u) & ~x & 0x8080808080808080u);
            if (stops != 0) {
                int at = __builtin_ctzll(stops) >> 3;
                return a[at] - b[at];
            }
            a += 8;
            b += 8;
        } else {
            if (*a != *b || *a == 0)
                return *a - *b;
            a++;
            b++;
        }
    }
}
