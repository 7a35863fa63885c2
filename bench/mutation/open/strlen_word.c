#include "../helpers.h"

size_t strlen_word(const char *s)
{
    size_t skew = (uintptr_t)s & 7;
    const char *p = s - skew;
    uint64_t word = load64(p) | (((uint64_t)1 << (8 * skew)) - 1);
    uint64_t zeros = (word - 0x0101010101010101u) & ~word & 0x8080808080808080u;
    while (zeros == 0) {
        p += 8;
        word = load64(p);
        zeros = (word - 0x0101010101010101u) & ~word & 0x8080808080808080u;
    }
    return p - s + (__builtin_ctzll(zeros) >> 3);
}
