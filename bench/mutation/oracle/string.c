/* Inputs for the string functions. */
#include "oracle.h"

#include <strings.h>

enum { TRIALS = 600000 };

static void try_three(const void *first, uint64_t second, uint64_t third)
{
    try_call((uintptr_t)first, second, third, any_word(), any_word());
}

static size_t any_size(void)
{
    size_t kind = below(64);
    if (kind == 0)
        return below(5000);
    if (kind < 3)
        return (128 << below(6)) + below(35) - 17;
    return below(kind < 16 ? 320 : kind < 44 ? 72 : 20);
}

/* An index below n, often near either end. */
static size_t any_index(size_t n)
{
    size_t index = below(below(2) && n > 9 ? 9 : n);
    return below(2) ? index : n - 1 - index;
}

static void replace(uint8_t *p, size_t n, uint8_t unwanted, uint8_t instead)
{
    for (size_t i = 0; i < n; i++)
        p[i] = p[i] == unwanted ? instead : p[i];
}

static uint8_t *any_bytes(int slot, size_t n)
{
    uint8_t *p = place(slot, n, 1);
    fill(p, n);
    return p;
}

static uint8_t *terminated(uint8_t *s, size_t n)
{
    replace(s, n, 0, 1);
    s[n] = 0;
    return s;
}

static uint8_t *any_string(int slot, size_t n)
{
    return terminated(any_bytes(slot, n + 1), n);
}

/* Leaves c in up to three places, or wherever it happens to be. */
static void plant(uint8_t *p, size_t n, uint8_t c)
{
    if (below(8))
        replace(p, n, c, c ^ 1 << below(8));
    for (int count = below(4); n && count > 0; count--)
        p[any_index(n)] = c;
}

/* Only the low byte of the int counts. */
static uint64_t as_argument(uint8_t c)
{
    return with_junk(below(4) ? c : below(2) ? (int8_t)c : (int)(any_word() << 8 | c));
}

static uint64_t huge_size(void)
{
    return below(2) ? SIZE_MAX - below(64) : ((uint64_t)1 << (31 + below(33))) + below(16);
}

static void try_length(void)
{
    try_three(any_string(0, any_size()), any_word(), any_word());
}

static void try_string_search(void)
{
    size_t n = any_size();
    uint8_t *s = any_bytes(0, n + 1), c = letter();
    plant(s, n, c);
    try_three(terminated(s, n), as_argument(c), any_word());
}

/* memchr stops at the first match, so with a match its size may exceed the buffer's. */
static void try_byte_search(void)
{
    size_t n = any_size();
    uint8_t *p = any_bytes(0, n), c = letter();
    plant(p, n, c);
    bool beyond = below(8) == 0 && memchr(p, c, n);
    try_three(p, as_argument(c), !beyond ? n : below(2) ? huge_size() : n + below(64));
}

static void change_some(uint8_t *p, size_t n)
{
    for (int count = below(4); n && count > 0; count--) {
        size_t at = any_index(n);
        p[at] = below(2) ? letter() : p[at] ^ 1 << below(8);
    }
}

static void try_byte_order(void)
{
    size_t n = any_size();
    uint8_t *a = any_bytes(0, n), *b = memcpy(place(1, n, 1), a, n);
    change_some(below(2) ? a : b, n);
    try_three(a, (uintptr_t)b, n);
}

static void try_strings(bool folded)
{
    size_t n = any_size(), m = below(2) ? n : any_index(n + 1);
    uint8_t *a = any_string(0, n), *b = memcpy(place(1, m + 1, 1), a, m);
    for (size_t i = 0; folded && i < m; i++)
        if ((b[i] | 32) >= 'a' && (b[i] | 32) <= 'z')
            b[i] ^= any_word() & 32;
    if (folded && m && below(2))
        b[any_index(m)] ^= 32;
    else
        change_some(b, m);
    terminated(b, m);
    uint64_t limit = below(8) ? any_index(n + 3) : huge_size();
    /* Within a limit, an array needs no terminator. */
    if (folded && limit <= m && below(2))
        a = memcpy(place(2, limit, 1), a, limit);
    if (below(2))
        try_three(a, (uintptr_t)b, limit);
    else
        try_three(b, (uintptr_t)a, limit);
}

static void try_string_order(void)
{
    try_strings(false);
}

static void try_folded_order(void)
{
    try_strings(true);
}

static void try_copy(void)
{
    size_t n = any_size();
    uint8_t *dst = any_bytes(0, n);
    new_alphabet();
    try_three(dst, (uintptr_t)any_bytes(1, n), n);
}

static void try_move(void)
{
    if (below(4) == 0) {
        try_copy();
        return;
    }
    size_t n = any_size(), distance = any_index(n + 3);
    uint8_t *low = any_bytes(0, n + distance), *high = low + distance;
    if (below(2))
        try_three(low, (uintptr_t)high, n);
    else
        try_three(high, (uintptr_t)low, n);
}

static void try_padded_copy(void)
{
    size_t n = any_size(), length = below(4) ? any_index(n + 3) : any_size();
    uint8_t *dst = any_bytes(0, n), *src;
    new_alphabet();
    if (length >= n && below(2)) {
        src = any_bytes(1, n);
        replace(src, n, 0, 1);
    } else {
        src = any_string(1, length);
    }
    try_three(dst, (uintptr_t)src, n);
}

/* A match about one needle's length into text that has none of its bytes tests the longest skip. */
static void try_skip(void)
{
    size_t m = below(2) ? 1 + below(300) : (32 << below(4)) + below(9) - 4;
    size_t at = m + below(3) - 1, n = at + m + below(3);
    uint8_t *text = place(0, n + 1, 1), *needle = any_string(1, m), foreign = 1 + below(254);
    replace(needle, m, foreign, foreign + 1);
    memset(text, foreign, n);
    memcpy(text + at, needle, m);
    try_three(terminated(text, n), (uintptr_t)needle, any_word());
}

static void try_substring(void)
{
    if (below(16) == 0) {
        try_skip();
        return;
    }
    size_t n = any_size(), m = below(2) ? below(8) : any_index((n < 600 ? n : 600) + 3);
    uint8_t *text = any_string(0, n), *needle = any_string(1, m);
    if (below(2))
        change_some(needle, m);
    for (int copies = below(3); m <= n && copies > 0; copies--) {
        uint8_t *copy = memcpy(text + any_index(n - m + 1), needle, m);
        if (below(3) == 0)
            change_some(copy, m);
    }
    try_three(terminated(text, n), (uintptr_t)terminated(needle, m), any_word());
}

static void try_span(void)
{
    size_t n = any_size(), m = below(below(4) ? 6 : 300);
    uint8_t *s = any_string(0, n), *set = any_string(1, m);
    for (size_t i = 0; m && i < n; i++)
        s[i] = set[below(m)];
    change_some(s, n);
    try_three(terminated(s, n), (uintptr_t)set, any_word());
}

const struct contract string_contracts[] = {
    {"strlen", strlen, WORD, try_length, TRIALS},
    {"strchr", strchr, POINTER, try_string_search, TRIALS},
    {"strrchr", strrchr, POINTER, try_string_search, TRIALS},
    {"memchr", memchr, POINTER, try_byte_search, TRIALS},
    {"memcmp", memcmp, SIGN, try_byte_order, TRIALS},
    {"strcmp", strcmp, SIGN, try_string_order, TRIALS},
    {"strncasecmp", strncasecmp, SIGN, try_folded_order, TRIALS},
    {"memcpy", memcpy, POINTER, try_copy, TRIALS},
    {"memmove", memmove, POINTER, try_move, TRIALS},
    {"strncpy", strncpy, POINTER, try_padded_copy, TRIALS},
    {"strstr", strstr, POINTER, try_substring, TRIALS},
    {"strspn", strspn, WORD, try_span, TRIALS},
    {0},
};
