#include "../helpers.h"

char *strstr_horspool(const char *haystack, const char *needle)
{
    const uint8_t *text = (const void *)haystack;
    const uint8_t *word = (const void *)needle;
    size_t m = strlen(needle);
    if (m == 0)
        return (char *)haystack;
    if (m == 1)
        return strchr(haystack, word[0]);
    size_t n = strlen(haystack);
    uint8_t skip[256];
    memset(skip, m < 255 ? (int)m : 255, sizeof skip);
    for (size_t i = m > 255 ? m - 255 : 0; i < m - 1; i++)
        skip[word[i]] = m - 1 - i;
    for (size_t at = 0; at + m <= n; at += skip[text[at + m - 1]])
        if (text[at + m - 1] == word[m - 1] && memcmp(text + at, word, m - 1) == 0)
            return (char *)haystack + at;
    return NULL;
}
