#include "guard.h"

#include <stdio.h>

enum { KEPT_INTEGERS = 11, KEPT = KEPT_INTEGERS + 8 }; /* x19 to x29, then d8 to d15 */

/* guard_stub.S relies on these layouts. */
struct state {
    uint64_t kept[KEPT], stack, fpcr;
};

struct guard {
    void (*target)(void);
    void *return_address;
    struct state caller, before, after;
};

__thread struct guard latput_guard __attribute__((visibility("hidden")));

_Static_assert(offsetof(struct guard, after) == 352, "guard_stub.S knows the layout");

void latput_arch_guard_arm(void (*target)(void), const struct latput_convention *convention)
{
    (void)convention;
    latput_guard.target = target;
    for (int i = 0; i < KEPT; i++)
        latput_guard.before.kept[i] = 0x9e3779b97f4a7c15 * (i + 1);
}

const char *latput_arch_guard_verdict(const char **warning)
{
    static __thread char clobber[32];

    (void)warning;
    if (latput_guard.after.stack != latput_guard.caller.stack)
        return "does not restore the stack pointer, sp";
    for (int i = 0; i < KEPT; i++)
        if (latput_guard.after.kept[i] != latput_guard.before.kept[i]) {
            bool integer = i < KEPT_INTEGERS;
            snprintf(clobber, sizeof clobber, "clobbers %c%d", integer ? 'x' : 'd',
                     integer ? 19 + i : 8 + i - KEPT_INTEGERS);
            return clobber;
        }
    if (latput_guard.after.fpcr != latput_guard.caller.fpcr)
        return "changes the floating-point control register, FPCR";
    return NULL;
}
