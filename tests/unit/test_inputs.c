/* Properties of generators, rows and binary16, on seeded random cases. */
#include "lib/inputs/rows.h"
#include "lib/type/value.h"

#include <glib.h>
#include <math.h>

enum { CASES = 60, DRAWS = 2000, CELL = 16 };

static latput_binary128 cell_at(const struct latput_type *type, const unsigned char *cells,
                                size_t i)
{
    return latput_field_get(type->fields, cells + i * type->size);
}

static void draw(enum latput_draw kind, const struct latput_type *type,
                 const latput_binary128 ends[2], uint64_t *random, unsigned char *cells)
{
    const struct latput_source source = {kind, {"x", 0, type}, ends, 2};
    const struct latput_generator generator = latput_generator_of(&source);
    struct latput_error error;

    g_assert_true(latput_source_check(&source, &error));
    latput_generate_array(&generator, DRAWS, 0, cells, random);
}

/* Every value of a narrow range comes about equally often, wherever in the type the range lies. */
static void test_integer_ranges(void)
{
    static unsigned char cells[DRAWS * CELL];
    uint64_t random = 1;

    for (int i = 0; i < 8 * CASES; i++) {
        const unsigned size = 1U << i % 4, is_signed = i / 4 % 2, span = 1 + i / 8 % 9;
        const struct latput_type type =
            latput_scalar_type(is_signed ? LATPUT_SIGNED : LATPUT_UNSIGNED, size);
        const uint64_t room = (UINT64_MAX >> (64 - 8 * size)) - (span - 1),
                       starts[] = {0, room, latput_scale(latput_random(&random), room)};
        const latput_binary128 low = (latput_binary128)starts[latput_random(&random) % 3] -
                                     (is_signed ? ldexp(1, 8 * (int)size - 1) : 0);
        unsigned seen[9] = {0};

        draw(LATPUT_UNIFORM, &type, (latput_binary128[]){low, low + (span - 1)}, &random, cells);
        for (size_t j = 0; j < DRAWS; j++) {
            double place = (double)(cell_at(&type, cells, j) - low);
            g_assert_true(place >= 0 && place < span);
            seen[(size_t)place]++;
        }
        for (size_t j = 0; j < span; j++)
            g_assert_cmpfloat_with_epsilon(seen[j], (double)DRAWS / span,
                                           5 * sqrt(1.0 * DRAWS / span));
    }
}

/* All lie within the range, and half on either side of its middle. */
static void test_real_ranges(void)
{
    static const struct {
        enum latput_kind kind;
        unsigned size;
    } reals[] = {
        {LATPUT_BINARY16, 2}, {LATPUT_FLOAT, 4}, {LATPUT_DOUBLE, 8}, {LATPUT_BINARY128, 16}};
    static unsigned char cells[DRAWS * CELL];
    uint64_t random = 2;

    for (int i = 0; i < 2 * CASES; i++) {
        const struct latput_type type = latput_scalar_type(reals[i % 4].kind, reals[i % 4].size);
        const bool is_log = i / 4 % 2;
        const double sign = i / 8 % 2 ? -1 : 1,
                     small = ldexp(sign, (int)(latput_random(&random) % 16) - 12),
                     large = ldexp(small, 1 + (int)(latput_random(&random) % 11));
        const double middle = is_log ? sign * sqrt(small * large) : (small + large) / 2;
        const latput_binary128 ends[] = {fmin(small, large), fmax(small, large)};
        double below = 0;

        draw(is_log ? LATPUT_LOGUNIFORM : LATPUT_UNIFORM, &type, ends, &random, cells);
        for (size_t j = 0; j < DRAWS; j++) {
            latput_binary128 value = cell_at(&type, cells, j);
            g_assert_true(value >= ends[0] && value <= ends[1]);
            below += value < middle;
        }
        g_assert_cmpfloat_with_epsilon(below / DRAWS, 0.5, 2.5 / sqrt(DRAWS));
    }
}

static void test_ranges_that_are_refused(void)
{
    static const struct {
        enum latput_draw draw;
        enum latput_kind kind;
        unsigned size;
        latput_binary128 ends[2];
    } cases[] = {{LATPUT_UNIFORM, LATPUT_UNSIGNED, 1, {0, 256}},
                 {LATPUT_UNIFORM, LATPUT_SIGNED, 2, {-32769, 0}},
                 {LATPUT_UNIFORM, LATPUT_SIGNED, 4, {0, 1.5}},
                 {LATPUT_UNIFORM, LATPUT_BINARY16, 2, {0, 65520}},
                 {LATPUT_UNIFORM, LATPUT_DOUBLE, 8, {2, 1}},
                 {LATPUT_UNIFORM, LATPUT_DOUBLE, 8, {0, NAN}},
                 {LATPUT_LOGUNIFORM, LATPUT_DOUBLE, 8, {0, 1}}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct latput_type type = latput_scalar_type(cases[i].kind, cases[i].size);
        const struct latput_source source = {cases[i].draw, {"x", 0, &type}, cases[i].ends, 2};
        struct latput_error error;
        g_assert_false(latput_source_check(&source, &error));
        g_assert_nonnull(strstr(error.text, "'x'"));
    }
}

/* Two listed columns, and two drawn ones. */
struct row {
    uint64_t listed, twin;
    double x, y;
};

static void check_block(const struct row *block, size_t length, size_t listed)
{
    g_autofree size_t *seen = g_new0(size_t, listed);
    double x = 0, product = 0;

    for (const struct row *row = block; row < block + length; row++) {
        g_assert_true(row->listed < listed && row->twin == row->listed);
        seen[row->listed]++;
        x += row->x / (double)length;
        product += row->x * row->y / (double)length;
    }
    for (size_t i = 0; i < listed; i++)
        g_assert_cmpuint(seen[i], ==, length / listed);
    /* Independent draws would miss both by about 0.01. */
    g_assert_cmpfloat_with_epsilon(x, 0.5, 0.004);
    g_assert_cmpfloat_with_epsilon(product, 0.25, 0.006);
}

static void test_balanced_and_ordered_rows(void)
{
    enum { MOST_LISTED = 1000 };
    static uint64_t numbers[MOST_LISTED];
    static struct row blocks[2][2 * MOST_LISTED];
    const struct latput_type word = latput_scalar_type(LATPUT_UNSIGNED, 8),
                             real = latput_scalar_type(LATPUT_DOUBLE, 8);
    const latput_binary128 unit[] = {0, 1};
    uint64_t random = 3;

    for (size_t i = 0; i < MOST_LISTED; i++)
        numbers[i] = i;
    for (int i = 0; i < CASES; i++) {
        const size_t listed = 2 + latput_random(&random) % (i % 2 ? 20 : MOST_LISTED - 2);
        const struct latput_source sources[] = {
            {LATPUT_SEQUENCE, {"listed", offsetof(struct row, listed), &word}, numbers, listed},
            {LATPUT_UNIFORM, {"x", offsetof(struct row, x), &real}, unit, 2},
            {LATPUT_SEQUENCE, {"twin", offsetof(struct row, twin), &word}, numbers, listed},
            {LATPUT_UNIFORM, {"y", offsetof(struct row, y), &real}, unit, 2}};
        const struct latput_inputs inputs = {sources, G_N_ELEMENTS(sources)};
        struct latput_error error;
        struct latput_rows rows;

        g_assert_true(latput_rows_open(&rows,
                                       &(struct latput_signature){.row_bytes = sizeof(struct row)},
                                       &inputs, latput_random(&random), &error) &&
                      latput_rows_balance(&rows, MOST_LISTED, &error));
        const size_t length = rows.block_length;
        for (int block = 0; block < 2; block++) {
            size_t part = latput_random(&random) % length;
            latput_rows_draw(&rows, part, (void *)blocks[block], sizeof(struct row));
            latput_rows_draw(&rows, length - part, (void *)(blocks[block] + part),
                             sizeof(struct row));
            check_block(blocks[block], length, listed);
        }
        size_t repeated = 0;
        for (size_t j = 0; j < length; j++)
            repeated += blocks[0][j].listed == blocks[1][j].listed;
        g_assert_cmpuint(repeated, <, 2 * length / 3);

        latput_rows_seek(&rows, 1);
        latput_rows_draw(&rows, 2 * listed, (void *)blocks[0], sizeof(struct row));
        for (size_t j = 0; j < 2 * listed; j++)
            g_assert_cmpuint(blocks[0][j].listed, ==, (j + 1) % listed);
        latput_rows_close(&rows);
    }
}

static uint16_t half_of(double number)
{
    uint16_t bits;
    latput_field_set(&(struct latput_field){LATPUT_BINARY16, 0, 2}, &bits, number);
    return bits;
}

/* Every finite value against IEEE 754's formula, and every rounding between two of them. */
static void test_binary16(void)
{
    const struct latput_field half = {LATPUT_BINARY16, 0, 2};

    for (uint16_t bits = 0; bits < 0x7c00; bits++) {
        const uint16_t next = bits + 1, exponent = bits >> 10, fraction = bits & 0x3ff;
        const double step = ldexp(1, MAX(exponent, 1) - 25),
                     value = step * (exponent ? 1024 + fraction : fraction);
        g_assert_true(latput_field_get(&half, &bits) == value);
        g_assert_cmphex(half_of(-value), ==, bits | 0x8000);
        g_assert_cmphex(half_of(value + 0.499 * step), ==, bits);
        g_assert_cmphex(half_of(value + 0.5 * step), ==, bits % 2 ? next : bits);
        g_assert_cmphex(half_of(value + 0.501 * step), ==, next);
        g_assert_cmpfloat(latput_field_ulps(&half, &bits, &next), ==, next < 0x7c00 ? 1 : INFINITY);
    }
    g_assert_cmphex(half_of(-1e300), ==, 0xfc00);
    g_assert_true(isnan((double)latput_field_get(&half, &(uint16_t){half_of(NAN)})));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ranges/integer", test_integer_ranges);
    g_test_add_func("/ranges/real", test_real_ranges);
    g_test_add_func("/ranges/refused", test_ranges_that_are_refused);
    g_test_add_func("/rows", test_balanced_and_ordered_rows);
    g_test_add_func("/binary16", test_binary16);
    return g_test_run();
}
