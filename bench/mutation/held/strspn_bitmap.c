#include "../helpers.h"

size_t strspn_bitmap(const char *text, const char *accepted)
{
    const uint8_t *s = (const void *)text;
    const uint8_t *set = (const void *)accepted;
    size_t n = 0;
    if (set[0] == 0)
        return 0;
    if (set[1] == 0) {
        while (s[n] == set[0])
            n++;
        return n;
    }
    uint64_t map[4] = {0};
    for (; *set != 0; set++)
        map[*set >> 6] |= (uint64_t)1 << (*set & 63);
    while ((map[s[n] >> 6] >> (s[n] & 63) & 1) != 0)
        n++;
    return n;
}
