#include "../functions/functions.h"
#include "../plain/plain.h"

#define EVERY_LOOPS(PERIOD) WORD_LOOPS(every_##PERIOD, .period = (PERIOD))
EACH_PERIOD(EVERY_LOOPS)

PLAIN_LOOP(port_bound, throughput)
{
    EACH_CALL(port_bound(call));
}

PLAIN_LOOP(branch_on_bit, throughput, .fresh_bytes = 4, .below = 2)
{
    EACH_CALL(branch_on_bit(*(uint32_t *)SLOT(4)));
}
