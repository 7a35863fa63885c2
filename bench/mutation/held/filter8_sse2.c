#include "../helpers.h"

#include <emmintrin.h>

static __m128i widen(const uint8_t *p, int w)
{
    __m128i bytes = w < 8 ? _mm_cvtsi32_si128((int)load32(p)) : _mm_loadl_epi64((const __m128i *)p);
    return _mm_unpacklo_epi8(bytes, _mm_setzero_si128());
}

static __m128i pair(const uint8_t *p, int w, int distance, int16_t tap)
{
    __m128i both = _mm_add_epi16(widen(p - distance, w), widen(p + distance + 1, w));
    return _mm_mullo_epi16(both, _mm_set1_epi16(tap));
}

void filter8_sse2(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int w, int h)
{
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x += 8) {
            __m128i sum = _mm_add_epi16(pair(src + x, w, 0, 40), _mm_set1_epi16(32));
            sum = _mm_sub_epi16(sum, pair(src + x, w, 1, 11));
            sum = _mm_add_epi16(sum, pair(src + x, w, 2, 4));
            sum = _mm_sub_epi16(sum, pair(src + x, w, 3, 1));
            sum = _mm_srai_epi16(sum, 6);
            sum = _mm_packus_epi16(sum, sum);
            if (w >= 8)
                _mm_storel_epi64((__m128i *)(dst + x), sum);
            else
                store32(dst, _mm_cvtsi128_si32(sum));
        }
        dst += stride;
        src += stride;
    }
}
