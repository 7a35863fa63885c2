/* Small routines of the kinds that projects keep benchmarks of. */
#include <stddef.h>
#include <stdint.h>

#include <math.h>
#include <string.h>

static uint32_t crc_table[256];

void make_crc_table(void)
{
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t entry = i;
        for (int bit = 0; bit < 8; bit++)
            entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
        crc_table[i] = entry;
    }
}

uint32_t crc(const uint8_t *p, size_t n)
{
    uint32_t sum = ~0U;

    while (n--)
        sum = crc_table[(sum ^ *p++) & 255] ^ sum >> 8;
    return ~sum;
}

uint64_t mix(uint64_t x)
{
    for (int i = 0; i < 3; i++)
        x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
    return x;
}

uint64_t fnv(const char *s)
{
    uint64_t hash = 0xcbf29ce484222325;

    while (*s)
        hash = (hash ^ (uint8_t)*s++) * 0x100000001b3;
    return hash;
}

uint64_t next(uint64_t *s)
{
    const uint64_t old = s[0];

    s[0] = s[1];
    s[1] = mix(old ^ s[1] >> 7);
    return s[1] + old;
}

uint32_t remainder_of(uint32_t x, uint32_t m)
{
    return m ? x % m : 0;
}

uint64_t power(uint64_t x)
{
    uint64_t product = 1;

    for (int i = 0; i < 16; i++)
        product = (uint64_t)((unsigned __int128)product * x % 0xffffffff00000001);
    return product;
}

double polynomial(double x)
{
    double sum = 1;

    for (int i = 12; i > 0; i--)
        sum = sum * x * 0.25 + i;
    return sum;
}

float logistic(float x)
{
    return 1 / (1 + expf(-x));
}

double length(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

float dot(const float *a, const float *b, size_t n)
{
    float sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void scale(float *out, const float *in, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 3 * in[i];
}

unsigned sad(const uint8_t *a, const uint8_t *b, ptrdiff_t stride)
{
    unsigned sum = 0;

    for (int y = 0; y < 8; y++, a += stride, b += stride)
        for (int x = 0; x < 8; x++)
            sum += a[x] > b[x] ? a[x] - b[x] : b[x] - a[x];
    return sum;
}

uint64_t add_limbs(uint64_t z[8], const uint64_t x[8], const uint64_t y[8])
{
    unsigned __int128 carry = 0;

    for (int i = 0; i < 8; i++) {
        carry += (unsigned __int128)x[i] + y[i];
        z[i] = (uint64_t)carry;
        carry >>= 64;
    }
    return (uint64_t)carry;
}

void multiply_limbs(uint64_t z[8], const uint64_t x[4], const uint64_t y[4])
{
    memset(z, 0, 8 * sizeof *z);
    for (int i = 0; i < 4; i++) {
        unsigned __int128 carry = 0;
        for (int j = 0; j < 4; j++) {
            carry += (unsigned __int128)x[i] * y[j] + z[i + j];
            z[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
        z[i + 4] = (uint64_t)carry;
    }
}

void to_hex(char *out, const uint8_t *in, size_t n)
{
    for (size_t i = 0; i < 2 * n; i++)
        out[i] = "0123456789abcdef"[in[i / 2] >> (i % 2 ? 0 : 4) & 15];
}

size_t count_lines(const char *text, size_t n)
{
    size_t count = 0;

    while (n--)
        count += text[n] == '\n';
    return count;
}

unsigned digits(uint64_t x)
{
    unsigned count = 1;

    for (; x >= 10; x /= 10)
        count++;
    return count;
}

void *copy(void *out, const void *in, size_t n)
{
    return memcpy(out, in, n);
}
