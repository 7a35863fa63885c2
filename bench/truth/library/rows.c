/* The functions that LATPUT_FUNCTION can express: those with a result and no buffer to write. */
#include "rows.h"

#include "../functions/functions.h"
#include "../plain/plain.h"

/* MANY are more than a predictor or a memo can hold. */
enum { FEW = 256, MANY = 1 << 18, ENTRIES_PER_LINE = 16 };

struct words {
    uint64_t at[10];
};

struct reals {
    double at[8];
};

static void word(void *row, size_t index)
{
    (void)index;
    *(uint64_t *)row = random_word();
}

static void words(void *row, size_t index)
{
    for (int i = 0; i < 10; i++)
        word(&((struct words *)row)->at[i], index);
}

static void fraction(void *row, size_t index)
{
    (void)index;
    *(double *)row = random_between(0.1, 0.9);
}

static void reals(void *row, size_t index)
{
    for (int i = 0; i < 8; i++)
        fraction(&((struct reals *)row)->at[i], index);
}

static void each_key(void *row, size_t index)
{
    *(uint32_t *)row = index;
}

static void each_line(void *row, size_t index)
{
    *(uint32_t *)row = index * ENTRIES_PER_LINE;
}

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

ROWS(table_16k, uint32_t, (16 << 10) / 4, each_key, *row);
ROWS(table_256k, uint32_t, (256 << 10) / 64, each_line, *row);
ROWS(table_4m, uint32_t, (4 << 20) / 64, each_line, *row);
ROWS(table_64m, uint32_t, (64 << 20) / 64, each_line, *row);
ROWS(table_256m, uint32_t, (256 << 20) / 64, each_line, *row);

ROWS(memo_hit, uint32_t, 1024, each_key, *row);
ROWS(memo_miss, uint32_t, MANY, each_key, *row);
ROWS(memo_mixed, uint32_t, 2048, each_key, *row);

ROWS(branch_bytes, struct words, MANY, words, (const uint8_t *)row->at, 32);
ROWS(branch_varints, struct words, MANY, words, (const uint8_t *)row->at);

ROWS(long_power, uint64_t, FEW, word, *row);
ROWS(long_orbit, double, FEW, fraction, *row);
ROWS(long_stretch, uint64_t, FEW, word, *row);

ROWS(system_write, struct words, FEW, words, (const uint8_t *)row->at);
