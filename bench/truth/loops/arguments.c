#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(mix_six, throughput)
{
    EACH_CALL(const uint64_t *w = SLOT(64); mix_six(w[0], w[1], w[2], w[3], w[4], w[5]));
}

PLAIN_LOOP(mix_six, chained)
{
    uint64_t x = 3;
    EACH_CALL(x = mix_six(x, x, x, x, x, x));
}

PLAIN_LOOP(mix_ten, throughput)
{
    EACH_CALL(const uint64_t *w = SLOT(128);
              mix_ten(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]));
}

PLAIN_LOOP(mix_ten, chained)
{
    uint64_t x = 3;
    EACH_CALL(x = mix_ten(x, x, x, x, x, x, x, x, x, x));
}

PLAIN_LOOP(mix_doubles, throughput, .set_up = draw_doubles)
{
    EACH_CALL(const double *d = SLOT(64);
              mix_doubles(d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]));
}

PLAIN_LOOP(mix_doubles, chained)
{
    double x = 1.5;
    EACH_CALL(x = mix_doubles(x, x, x, x, x, x, x, x));
}

struct kinds {
    uint32_t a;
    float y;
    double x, z;
    uint64_t c;
};

static void draw_kinds(void)
{
    for (size_t i = 0; i < ARENA_BYTES / sizeof(struct kinds); i++) {
        struct kinds *row = (struct kinds *)arena + i;
        row->x = random_between(0.5, 2);
        row->y = (float)random_between(0.5, 2);
        row->z = random_between(0.5, 2);
    }
}

PLAIN_LOOP(mix_kinds, throughput, .set_up = draw_kinds)
{
    EACH_CALL(const struct kinds *row = SLOT(sizeof *row);
              mix_kinds(row->a, row->x, row->a, row->y, row->c, row->z));
}
