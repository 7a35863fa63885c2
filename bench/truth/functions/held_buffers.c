/* Held out: a scanner, a sort and a long call, all on a buffer's contents. */
#include "functions.h"
#include "work.h"

/* The length of N bytes as a quoted string in ASCII. */
size_t held_quoted_length(const uint8_t *bytes, size_t n)
{
    size_t length = 2;
    for (size_t i = 0; i < n; i++) {
        if (bytes[i] >= 127)
            length = hidden(length + 6);
        else if (bytes[i] < ' ')
            length = hidden(length + 4);
        else if (bytes[i] == '"' || bytes[i] == '\\')
            length = hidden(length + 2);
        else
            length++;
    }
    return length;
}

/* Hoare's partition. It recurses on the left part, and loops on the right. */
void held_quicksort(uint64_t *keys, size_t n)
{
    while (n > 1) {
        uint64_t pivot = keys[(n - 1) / 2];
        size_t left = 0, right = n - 1;
        for (;; left++, right--) {
            while (keys[left] < pivot)
                left++;
            while (keys[right] > pivot)
                right--;
            if (left >= right)
                break;
            uint64_t key = keys[left];
            keys[left] = keys[right];
            keys[right] = key;
        }
        held_quicksort(keys, right + 1);
        keys += right + 1;
        n -= right + 1;
    }
}

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return hidden(a < b ? a : b);
}

/* Levenshtein's distance between two texts of 256 bytes, with no branch on them. */
uint32_t held_edit_distance(const uint8_t *a, const uint8_t *b)
{
    enum { LENGTH = 256 };
    uint32_t row[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        row[j] = j + 1;
    for (int i = 0; i < LENGTH; i++) {
        uint64_t diagonal = i, left = i + 1;
        for (int j = 0; j < LENGTH; j++) {
            uint64_t above = row[j];
            left = least(left + 1, least(above + 1, diagonal + (a[i] != b[j])));
            row[j] = left;
            diagonal = above;
        }
    }
    return row[LENGTH - 1];
}
