/* Inputs for the pixel kernels: the blocks that contracts.py states, at every alignment. */
#include "oracle.h"

enum { STRIDE = 128, MOST_ROWS = 32, FILTER_BORDER = 4, TRIALS = 100000 };

static uint8_t *any_plane(int slot, int w, int h, int border)
{
    int columns = w + 2 * border, rows = h + 2 * border;
    uint8_t *corner = place(slot, (rows - 1) * STRIDE + columns, 1);
    new_alphabet();
    for (int y = 0; y < rows; y++)
        fill(corner + y * STRIDE, columns);
    return corner + border * STRIDE + border;
}

static void try_planes(int border)
{
    int w = 4 << below(4), h = 1 + below(MOST_ROWS);
    uint8_t *first = any_plane(0, w, h, 0), *second = any_plane(1, w, h, border);
    try_call((uintptr_t)first, (uintptr_t)second, STRIDE, with_junk(w), with_junk(h));
}

static void try_blocks(void)
{
    try_planes(0);
}

static void try_filter(void)
{
    try_planes(FILTER_BORDER);
}

const struct contract pixel_contracts[] = {
    {"sad", plain_sad, HALF_WORD, try_blocks, TRIALS},
    {"average", plain_average, NOTHING, try_blocks, TRIALS},
    {"filter4", plain_filter4, NOTHING, try_filter, TRIALS},
    {"filter8", plain_filter8, NOTHING, try_filter, TRIALS},
    {0},
};
