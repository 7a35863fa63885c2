#include "../functions/functions.h"
#include "../plain/plain.h"

WORD_LOOPS(long_power)
WORD_LOOPS(long_stretch)

PLAIN_LOOP(long_orbit, throughput)
{
    EACH_CALL(long_orbit(0.3));
}

PLAIN_LOOP(long_orbit, chained)
{
    double x = 0.3;
    EACH_CALL(x = long_orbit(x));
}
