#include "../functions/functions.h"
#include "../plain/plain.h"

KEY_LOOPS(memo_hit, 1024)
KEY_LOOPS(memo_miss, 1 << 30)
KEY_LOOPS(memo_mixed, 2048)
