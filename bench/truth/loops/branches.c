#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(branch_bytes, throughput, .fresh_bytes = 64)
{
    EACH_CALL(branch_bytes(SLOT(64), 32));
}

PLAIN_LOOP(branch_bytes, linked, .fresh_bytes = 64)
{
    uint64_t zero = opaque(0), sum = 0;
    EACH_CALL(sum = branch_bytes(pointer_after(sum, zero, SLOT(64)), 32));
}

PLAIN_LOOP(branch_varints, throughput, .fresh_bytes = 64)
{
    EACH_CALL(branch_varints(SLOT(64)));
}

PLAIN_LOOP(branch_varints, linked, .fresh_bytes = 64)
{
    uint64_t zero = opaque(0), sum = 0;
    EACH_CALL(sum = branch_varints(pointer_after(sum, zero, SLOT(64))));
}

PLAIN_LOOP(sort_insertion, throughput, .fresh_bytes = 256)
{
    EACH_CALL(sort_insertion(SLOT(256), 64));
}
