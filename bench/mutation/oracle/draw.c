/* Random values, from a fixed seed. */
#include "oracle.h"

static uint64_t state;
static uint8_t alphabet[8];
static bool any_byte;

/* SplitMix64 */
uint64_t any_word(void)
{
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

uint64_t below(uint64_t limit)
{
    return (uint128_t)any_word() * limit >> 64;
}

uint64_t patterned_word(void)
{
    uint64_t word = below(4) ? -below(2) : any_word() << below(64);
    for (int runs = below(4); runs > 0; runs--)
        word ^= UINT64_MAX << (below(2) ? below(64) : (8 * below(8) - below(2)) % 64);
    return below(4) ? word : word + below(5) - 2;
}

uint64_t with_junk(int value)
{
    return any_word() << 32 | (uint32_t)value;
}

void new_alphabet(void)
{
    static const uint8_t edges[] = {0,    0,    0,   0xff, 0xff, 0xff, 1,   2,   0x7f, 0x80,
                                    0x81, 0xfe, '@', 'A',  'Z',  '[',  '`', 'a', 'z',  '{'};
    size_t count = 1 + below(4);
    any_byte = below(4) == 0;
    for (size_t i = 0; i < COUNT(alphabet); i++) {
        if (i >= count)
            alphabet[i] = alphabet[below(2) ? 0 : below(count)];
        else if (i > 0 && below(3) == 0)
            alphabet[i] = below(2) ? alphabet[0] ^ 1 << below(8) : alphabet[0] + below(3) - 1;
        else
            alphabet[i] = below(4) ? ONE_OF(edges) : any_word();
    }
}

uint8_t letter(void)
{
    return any_byte ? any_word() : ONE_OF(alphabet);
}

void fill(uint8_t *p, size_t n)
{
    uint64_t word = 0;
    for (size_t i = 0; i < n; i++, word >>= 8) {
        if (i % 8 == 0)
            word = any_word();
        p[i] = any_byte ? word : alphabet[word % COUNT(alphabet)];
    }
}
