/* Held out: generators, a permutation, an authenticator and a sketch. */
#include "functions.h"
#include "work.h"

#include <string.h>

typedef unsigned __int128 wide;

static inline __attribute__((always_inline)) void quarter_round(uint32_t *x, int a, int b, int c,
                                                                int d)
{
    static const int bits[] = {16, 12, 8, 7};
#pragma GCC unroll 2
    for (int i = 0; i < 4; i += 2) {
        x[d] ^= x[a] += x[b];
        x[d] = x[d] << bits[i] | x[d] >> (32 - bits[i]);
        x[b] ^= x[c] += x[d];
        x[b] = x[b] << bits[i + 1] | x[b] >> (32 - bits[i + 1]);
    }
}

static inline __attribute__((always_inline)) void chacha12(uint32_t *out, const uint32_t *in)
{
    uint32_t x[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        x[i] = in[i];
    for (int round = 0; round < 12; round += 2) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        out[i] = hidden(x[i] + in[i]);
}

void held_chacha(uint32_t *block)
{
    chacha12(block, block);
}

/* Nearly normal: the sum of twelve outputs of xoshiro256**. */
double held_xoshiro(uint64_t *state)
{
    uint64_t a = state[0], b = state[1], c = state[2], d = state[3], sum = 0;
#pragma GCC unroll 12
    for (int i = 0; i < 12; i++) {
        uint64_t word = rotate_left(b * 5, 7) * 9, shifted = b << 17;
        sum += word >> 11;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = rotate_left(d, 45);
    }
    state[0] = hidden(a);
    state[1] = hidden(b);
    state[2] = hidden(c);
    state[3] = hidden(d);
    return (double)(int64_t)sum * 0x1p-53 - 6;
}

void authenticator_start(struct authenticator *mac)
{
    *mac = (struct authenticator){.key = {0x0806d5400e52447c, 0x036d555408bed684}};
}

/* Absorbs two blocks of 16 bytes, as Poly1305 does. */
void held_authenticate(struct authenticator *mac, const uint64_t *blocks)
{
    uint64_t r0 = mac->key[0], r1 = mac->key[1], folded = r1 + (r1 >> 2);
    uint64_t h0 = mac->sum[0], h1 = mac->sum[1], h2 = mac->sum[2];
#pragma GCC unroll 2
    for (int i = 0; i < 4; i += 2) {
        wide low = (wide)h0 + blocks[i], high = (wide)h1 + blocks[i + 1] + (uint64_t)(low >> 64);
        h0 = (uint64_t)low;
        h1 = (uint64_t)high;
        h2 += (uint64_t)(high >> 64) + 1;
        low = (wide)h0 * r0 + (wide)h1 * folded;
        high = (wide)h0 * r1 + (wide)h1 * r0 + (wide)(h2 * folded) + (uint64_t)(low >> 64);
        h2 = h2 * r0 + (uint64_t)(high >> 64);
        low = (wide)(uint64_t)low + (wide)((h2 >> 2) * 5);
        high = (wide)(uint64_t)high + (uint64_t)(low >> 64);
        h0 = (uint64_t)low;
        h1 = (uint64_t)high;
        h2 = (h2 & 3) + (uint64_t)(high >> 64);
    }
    mac->sum[0] = hidden(h0);
    mac->sum[1] = hidden(h1);
    mac->sum[2] = h2;
}

static __attribute__((noinline)) void refill(struct pool *pool)
{
    for (int i = 0; i < 2 * POOL_WORDS; i += 16) {
        pool->seed[12]++;
        chacha12(&pool->halves[i], pool->seed);
    }
    pool->left = POOL_WORDS;
}

/* Hands out a block of random words, and wipes each as it goes. */
uint64_t held_pool_draw(struct pool *pool)
{
    if (!pool->left)
        refill(pool);
    uint32_t *place = &pool->halves[2 * --pool->left];
    uint64_t word;
    memcpy(&word, place, sizeof word);
    memset(place, 0, sizeof word);
    return word;
}

/* Counts a stream's hashed contexts, and forgets: every so often, all counts are halved. */
void held_sketch_add(struct sketch *sketch, uint64_t key)
{
    key += sketch->context;
#pragma GCC unroll 8
    for (int row = 0; row < SKETCH_ROWS; row++) {
        key = (key ^ key >> 31) * 0xd6e8feb86659fd93;
        key = (key ^ key >> 29) * 0xd6e8feb86659fd93;
        sketch->counts[row * SKETCH_COLUMNS + (key >> 32) % SKETCH_COLUMNS]++;
    }
    sketch->context = key;
    if (++sketch->added < SKETCH_PERIOD)
        return;
    sketch->added = 0;
#pragma GCC unroll 4
    for (int i = 0; i < SKETCH_ROWS * SKETCH_COLUMNS; i++)
        sketch->counts[i] = hidden(sketch->counts[i] / 2);
}
