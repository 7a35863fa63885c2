#include "../functions/functions.h"
#include "../plain/plain.h"

PLAIN_LOOP(system_identity, throughput)
{
    EACH_CALL(system_identity());
}

PLAIN_LOOP(system_write, throughput, .set_up = open_null_device)
{
    EACH_CALL(system_write(SLOT(64)));
}

PLAIN_LOOP(system_write, linked, .set_up = open_null_device)
{
    uint64_t zero = opaque(0), written = 0;
    EACH_CALL(written = system_write(pointer_after(written, zero, SLOT(64))));
}
