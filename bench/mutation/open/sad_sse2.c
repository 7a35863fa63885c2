#include "../helpers.h"

#include <emmintrin.h>

static __m128i load_narrow(const uint8_t *p, int w)
{
    return w == 4 ? _mm_cvtsi32_si128((int)load32(p)) : _mm_loadl_epi64((const __m128i *)p);
}

unsigned sad_sse2(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int w, int h)
{
    __m128i sums = _mm_setzero_si128();
    for (int y = 0; y < h; y++) {
        if (w < 16)
            sums = _mm_add_epi32(sums, _mm_sad_epu8(load_narrow(a, w), load_narrow(b, w)));
        for (int x = 0; x + 16 <= w; x += 16) {
            __m128i left = _mm_loadu_si128((const __m128i *)(a + x));
            __m128i right = _mm_loadu_si128((const __m128i *)(b + x));
            sums = _mm_add_epi32(sums, _mm_sad_epu8(left, right));
        }
        a += stride;
        b += stride;
    }
    sums = _mm_add_epi32(sums, _mm_srli_si128(sums, 8));
    uint32_t total = _mm_cvtsi128_si32(sums);
    return total;
}
