/* The functions that LATPUT_FUNCTION can express: those with a result and no buffer to write. */
#include "rows.h"

#include "../functions/functions.h"
#include "../plain/plain.h"

/* MANY are more than a predictor or a memo can hold. */
enum { FEW = 256, MANY = 1 << 18 };

struct words {
    uint64_t at[10];
};

struct reals {
    double at[8];
};

static void word(void *row)
{
    *(uint64_t *)row = random_word();
}

static void words(void *row)
{
    for (int i = 0; i < 10; i++)
        word(&((struct words *)row)->at[i]);
}

static void fraction(void *row)
{
    *(double *)row = random_between(0.1, 0.9);
}

static void reals(void *row)
{
    for (int i = 0; i < 8; i++)
        fraction(&((struct reals *)row)->at[i]);
}

/* COUNT keys, each drawn on its own below LIMIT: the order of the rows then changes no hit rate. */
#define KEY_ROWS(FUNCTION, LIMIT, COUNT)        \
    static void key_of_##FUNCTION(void *row)    \
    {                                           \
        *(uint32_t *)row = random_below(LIMIT); \
    }                                           \
    ROWS(FUNCTION, uint32_t, COUNT, key_of_##FUNCTION, *row)

#define WORD(I) row->at[I]
#define POINT(I) ((struct point){row->at[I], row->at[(I) + 1]})

ROWS(mix_six, struct words, FEW, words, WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5));
ROWS(mix_ten, struct words, FEW, words, WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5),
     WORD(6), WORD(7), WORD(8), WORD(9));
ROWS(mix_doubles, struct reals, FEW, reals, WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5),
     WORD(6), WORD(7));

ROWS(struct_rotate, struct reals, FEW, reals, POINT(0), POINT(2));
ROWS(struct_pair, struct words, FEW, words, ((struct pair){WORD(0), WORD(1)}));
ROWS(struct_passed, struct words, FEW, words, *(const struct record *)row);
ROWS(struct_returned, uint64_t, FEW, word, *row);

ROWS(period_16, uint64_t, FEW, word, *row);
ROWS(period_256, uint64_t, FEW, word, *row);
ROWS(period_1000, uint64_t, FEW, word, *row);
ROWS(period_4096, uint64_t, FEW, word, *row);
ROWS(period_65536, uint64_t, FEW, word, *row);

KEY_ROWS(table_16k, (16 << 10) / 4, 1 << 12);
KEY_ROWS(table_256k, (256 << 10) / 4, 1 << 16);
KEY_ROWS(table_4m, (4 << 20) / 4, 1 << 20);
KEY_ROWS(table_64m, (64 << 20) / 4, 1 << 22);
KEY_ROWS(table_256m, (256 << 20) / 4, 1 << 24);

KEY_ROWS(memo_hit, 1024, MANY);
KEY_ROWS(memo_miss, 1 << 30, MANY);
KEY_ROWS(memo_mixed, 2048, MANY);

ROWS(branch_bytes, struct words, MANY, words, (const uint8_t *)row->at, 32);
ROWS(branch_varints, struct words, MANY, words, (const uint8_t *)row->at);

ROWS(long_power, uint64_t, FEW, word, *row);
ROWS(long_orbit, double, FEW, fraction, *row);
ROWS(long_stretch, uint64_t, FEW, word, *row);

ROWS(system_write, struct words, FEW, words, (const uint8_t *)row->at);

struct texts {
    uint8_t a[256], b[256];
};

static void texts(void *row)
{
    for (size_t i = 0; i < sizeof(struct texts); i++)
        ((uint8_t *)row)[i] = random_word();
}

struct keys {
    uint32_t at[12];
};

static void map_keys(void *row)
{
    for (int i = 0; i < 12; i++)
        ((struct keys *)row)->at[i] = random_below(MAP_KEYS);
}

static void quaternion(void *row)
{
    for (int i = 0; i < 4; i++)
        ((float *)row)[i] = (float)random_between(-1, 1);
}

ROWS(held_bezier, struct reals, FEW, reals, WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5),
     WORD(6));
ROWS(held_flow_hash, struct words, FEW, words, WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5),
     WORD(6), (uint32_t)WORD(7), (uint8_t)WORD(8));
ROWS(held_attitude, struct quaternion, FEW, quaternion, *row);
ROWS(held_date, uint64_t, FEW, word, *row);

ROWS(held_crc, struct texts, 32, texts, (const uint8_t *)row->a, 96);
KEY_ROWS(held_search, UINT32_MAX, MANY);
KEY_ROWS(held_bloom, UINT32_MAX, 1 << 22);
ROWS(held_map_join, struct keys, MANY, map_keys, (const uint32_t *)row->at);
KEY_ROWS(held_inverse, 900, MANY);

ROWS(held_quoted_length, struct words, MANY, words, (const uint8_t *)row->at, 60);
ROWS(held_edit_distance, struct texts, 32, texts, (const uint8_t *)row->a, (const uint8_t *)row->b);
