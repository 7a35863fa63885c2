#include "../helpers.h"

static int lower(uint8_t c)
{
    return (uint32_t)(c - 65) < 26 ? c | 32 : c;
}

int strncasecmp_fold(const char *a, const char *b, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        uint8_t x = a[i];
        uint8_t y = b[i];
        if (x != y) {
            int difference = lower(x) - lower(y);
            if (difference != 0)
                return difference;
        }
        if (x == 0)
            break;
    }
    return 0;
}
