#include "core_cases.h"

#include <glib.h>

static void test_look_up(void)
{
    for (const struct core_case *expected = core_cases; expected->name; expected++) {
        struct latput_core core = latput_arch_look_up_core(&expected->id);
        g_assert_cmpstr(core.name, ==, expected->name);
        g_assert_cmpuint(core.width, ==, expected->width);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cores/look-up", test_look_up);
    return g_test_run();
}
