/* Look-ups in a table of uint32_t, at each level of the memory hierarchy. */
#include "functions.h"
#include "work.h"

#include <stdlib.h>

static uint32_t *table;

void build_table(size_t bytes)
{
    free(table);
    table = aligned_alloc(4096, bytes);
    if (!table)
        abort();
    for (size_t i = 0; i < bytes / sizeof *table; i++)
        table[i] = (uint32_t)(i * 0x9e3779b97f4a7c15 >> 32);
}

/* Six look-ups, each at a place that the one before gives. */
uint32_t table_16k(uint32_t index)
{
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++)
        index = table[index] >> 20;
    return table[index];
}

uint32_t table_256k(uint32_t index)
{
    return squarings(table[index], 8);
}

uint32_t table_4m(uint32_t index)
{
    return squarings(table[index], 2);
}

uint32_t table_64m(uint32_t index)
{
    return table[index] ^ index;
}

uint32_t table_256m(uint32_t index)
{
    return table[index];
}
