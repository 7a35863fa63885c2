/* Any text as a result file or glibc's bench.out. */
#include "report/load.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = load_run("fuzz", text, &error);

    g_assert_true(!run != !error);
    return 0;
}
