/* Functions whose time is spent in the kernel. */
#include "functions.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int null_device = -1;

void open_null_device(void)
{
    null_device = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (null_device < 0)
        abort();
}

long system_identity(void)
{
    return getuid();
}

long system_write(const uint8_t *bytes)
{
    return write(null_device, bytes, 64);
}
