#include "../helpers.h"

#include <emmintrin.h>

void *memchr_sse2(const void *s, int c, size_t n)
{
    if (n == 0)
        return NULL;
    __m128i wanted = _mm_set1_epi8((char)c);
    size_t skew = (uintptr_t)s & 15;
    const char *p = (const char *)s - skew;
    uint32_t hits = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_load_si128((const __m128i *)p), wanted));
    hits >>= skew;
    size_t done = 0;
    size_t step = 16 - skew;
    while (hits == 0) {
        done += step;
        if (done >= n)
            return NULL;
        p += 16;
        step = 16;
        hits = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_load_si128((const __m128i *)p), wanted));
    }
    done += __builtin_ctz(hits);
    return done < n ? (char *)s + done : NULL;
}
