#include "../helpers.h"

#include <emmintrin.h>

char *strrchr_sse2(const char *s, int c)
{
    __m128i wanted = _mm_set1_epi8((char)c);
    size_t skew = (uintptr_t)s & 15;
    const char *p = s - skew;
    const char *last = NULL;
    uint32_t valid = 0xffffu << skew;
    for (;;) {
        __m128i block = _mm_load_si128((const __m128i *)p);
        uint32_t ends = _mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_setzero_si128())) & valid;
        uint32_t hits = _mm_movemask_epi8(_mm_cmpeq_epi8(block, wanted)) & valid;
        hits &= ends ^ (ends - 1);
        if (hits != 0)
            last = p + 31 - __builtin_clz(hits);
        if (ends != 0)
            return (char *)last;
        valid = 0xffff;
        p += 16;
    }
}
