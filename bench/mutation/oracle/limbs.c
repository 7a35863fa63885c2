/* Inputs for the limb arithmetic, aimed at long carries and at the modulus. */
#include "oracle.h"

enum { TRIALS = 1000000 };

static void draw_number(uint64_t *x)
{
    int kind = below(8);
    for (int i = 0; i < 4; i++)
        x[i] = kind == 0 || below(8) == 0 ? any_word() : patterned_word();
    if (kind < 5)
        return;
    /* Close to 0, 2^255, 2^256, or a power of two at the edge of a limb. */
    uint64_t power[4] = {0}, distance[4] = {below(below(2) ? 80 : 1600)};
    int bit = kind == 5 ? 255 : 64 * (1 + below(4)) - below(2);
    if (bit < 256)
        power[bit / 64] = 1ull << bit % 64;
    (below(2) ? plain_add : plain_sub)(x, power, distance);
}

static uint64_t *any_limbs(int slot, int count)
{
    uint64_t *x = place(slot, count * sizeof *x, sizeof *x);
    for (int i = 0; i < count; i += 4)
        draw_number(x + i);
    return x;
}

static void try_operands(int result_limbs, const uint64_t *x, const uint64_t *y)
{
    try_call((uintptr_t)any_limbs(0, result_limbs), (uintptr_t)x, (uintptr_t)y, any_word(),
             any_word());
}

static void try_sum(void)
{
    uint64_t *x = any_limbs(1, 4), *y = any_limbs(2, 4);
    /* Makes the sum or the difference the special number. */
    if (below(2))
        (below(2) ? plain_add : plain_sub)(y, y, x);
    try_operands(4, x, y);
}

static void try_product(void)
{
    uint64_t *x = any_limbs(1, 4);
    try_operands(8, x, any_limbs(2, 4));
}

static void try_reduction(void)
{
    static const uint64_t wrap[4] = {38};
    uint64_t *x = any_limbs(1, 8), folded[8];
    /* Makes the folded value the special number. */
    if (below(2)) {
        plain_mul(folded, x + 4, wrap);
        plain_sub(x, x, folded);
    }
    try_operands(4, x, NULL);
}

const struct contract limb_contracts[] = {
    {"add", plain_add, WORD, try_sum, TRIALS},
    {"sub", plain_sub, WORD, try_sum, TRIALS},
    {"addmod", plain_addmod, NOTHING, try_sum, TRIALS},
    {"mul", plain_mul, NOTHING, try_product, TRIALS},
    {"square", plain_square, NOTHING, try_product, TRIALS},
    {"reduce", plain_reduce, NOTHING, try_reduction, TRIALS},
    {0},
};
