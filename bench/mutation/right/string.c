#include "../helpers.h"

/* Only the sign of these results is fixed. */
int memcmp_extreme(const void *first, const void *second, size_t n)
{
    const uint8_t *a = first, *b = second;
    int order = 0;
    while (n--)
        if (a[n] != b[n])
            order = a[n] < b[n] ? INT_MIN : INT_MAX;
    return order;
}

int strcmp_scaled(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return ((uint8_t)*a - (uint8_t)*b) * 65536;
}

void *memcpy_backwards(void *dst, const void *src, size_t n)
{
    while (n--)
        ((char *)dst)[n] = ((const char *)src)[n];
    return dst;
}

void *memmove_bytes(void *dst, const void *src, size_t n)
{
    if ((uintptr_t)dst > (uintptr_t)src)
        return memcpy_backwards(dst, src, n);
    for (size_t i = 0; i < n; i++)
        ((char *)dst)[i] = ((const char *)src)[i];
    return dst;
}

/* Reads whole cache lines, on both sides of the string. */
size_t strlen_lines(const char *s)
{
    for (const char *line = s - (uintptr_t)s % 64;; line += 64) {
        uint64_t zeros = 0;
        for (int i = 0; i < 64; i++)
            zeros |= (uint64_t)(line[i] == 0) << i;
        if (line < s)
            zeros &= UINT64_MAX << (s - line);
        if (zeros)
            return line - s + __builtin_ctzll(zeros);
    }
}

char *strchr_measured(const char *s, int c)
{
    return memchr(s, c, strlen(s) + 1);
}

char *strncpy_cleared(char *dst, const char *src, size_t n)
{
    return memcpy(memset(dst, 0, n), src, strnlen(src, n));
}

char *strstr_naive(const char *s, const char *needle)
{
    size_t n = strlen(needle);
    do
        if (strncmp(s, needle, n) == 0)
            return (char *)s;
    while (*s++);
    return NULL;
}
