/* What generated C needs to know of x86-64. <immintrin.h> would take several times as long to
 * compile as all the rest; it repeats these definitions harmlessly. */

#define LATPUT_VECTORS(BITS)                                                         \
    typedef float __m##BITS __attribute__((vector_size((BITS) / 8), may_alias));     \
    typedef double __m##BITS##d __attribute__((vector_size((BITS) / 8), may_alias)); \
    typedef long long __m##BITS##i __attribute__((vector_size((BITS) / 8), may_alias))

LATPUT_VECTORS(128);
LATPUT_VECTORS(256);
LATPUT_VECTORS(512);
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned int __mmask32;
typedef unsigned long long __mmask64;

typedef __float128 latput_binary128;
#if defined __clang__ && !defined __FLT128_MAX__
#define _Float128 __float128
#endif

/* The widest vector that this compilation passes in a register. */
#if defined __AVX512F__
#define LATPUT_VECTOR_BYTES 64
#elif defined __AVX__
#define LATPUT_VECTOR_BYTES 32
#else
#define LATPUT_VECTOR_BYTES 16
#endif
