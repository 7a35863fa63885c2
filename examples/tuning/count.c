#include <stddef.h>

/* The number of newlines in N bytes. */
size_t count_lines(const char *text, size_t n)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += text[i] == '\n';
    return count;
}
