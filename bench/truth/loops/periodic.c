#include "../functions/functions.h"
#include "../plain/plain.h"

WORD_LOOPS(period_16, .period = 16)
WORD_LOOPS(period_256, .period = 256)
WORD_LOOPS(period_1000, .period = 1000)
WORD_LOOPS(period_4096, .period = 4096)
WORD_LOOPS(period_65536, .period = 65536)
