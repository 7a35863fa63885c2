#include "../functions/functions.h"
#include "../plain/plain.h"

/* Building leaves the table's end in the caches, dirty. Warming up draws each line four times
 * over, or as many lines as fill a large cache. */
#define TABLE_LOOPS(FUNCTION, BYTES)                             \
    static void build_##FUNCTION(void)                           \
    {                                                            \
        build_table(BYTES);                                      \
    }                                                            \
    KEY_LOOPS(FUNCTION, (BYTES) / 4, .set_up = build_##FUNCTION, \
              .warm_up_calls = (BYTES) < (8 << 20) ? (BYTES) / 16 : 1 << 19)

TABLE_LOOPS(table_16k, 16 << 10)
TABLE_LOOPS(table_256k, 256 << 10)
TABLE_LOOPS(table_4m, 4 << 20)
TABLE_LOOPS(table_64m, 64 << 20)
TABLE_LOOPS(table_256m, 256 << 20)
