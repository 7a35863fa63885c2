#include "guard.h"

#include "guard_entry.h"

enum { KEPT_INTEGERS = 11, KEPT_DOUBLES = 8, KEPT_VECTORS = 16 }; /* from x19, d8 and q8 */

/* guard_stub.S relies on these layouts. */
struct state {
    uint64_t kept[KEPT_INTEGERS], stack, fpcr;
};

struct guard {
    struct guard_entry entry; /* its floats are also the known values of q8 to q23 */
    uint64_t vectors_after[2 * KEPT_VECTORS];
    void (*target)(void);
    void *return_address;
    uint64_t callers_doubles[KEPT_DOUBLES], before[KEPT_INTEGERS];
    struct state caller, after;
    bool keeps_vectors;
};

__thread struct guard latput_guard __attribute__((visibility("hidden")));

_Static_assert(offsetof(struct guard, after) == ENTRY_END + 528, "guard_stub.S knows the layout");

void latput_arch_guard_arm(void (*target)(void), const struct latput_convention *convention,
                           uint64_t junk)
{
    struct guard *guard = &latput_guard;

    guard->target = target;
    guard->keeps_vectors = convention->keeps_vectors;
    for (int i = 0; i < KEPT_INTEGERS; i++)
        guard->before[i] = 0x9e3779b97f4a7c15 * (i + 1);
    guard->entry.junk_seed = junk;
    guard_place_arguments(&guard->entry, convention);
    guard_draw_floats(&guard->entry);
    if (junk)
        guard_draw_integers(&guard->entry);
}

static const char *clobbers(char kind, int number)
{
    static __thread char text[32];

    snprintf(text, sizeof text, "clobbers %c%d", kind, number);
    return text;
}

static const char *register_verdict(const struct guard *guard)
{
    const uint64_t *before = guard->entry.float_junk, *after = guard->vectors_after;
    const bool is_whole = guard->keeps_vectors;

    for (int i = 0; i < KEPT_INTEGERS; i++)
        if (guard->after.kept[i] != guard->before[i])
            return clobbers('x', 19 + i);
    for (int i = 0; i < (is_whole ? KEPT_VECTORS : KEPT_DOUBLES); i++)
        if (after[2 * i] != before[2 * i] || (is_whole && after[2 * i + 1] != before[2 * i + 1]))
            return clobbers(is_whole ? 'q' : 'd', 8 + i);
    return NULL;
}

const char *latput_arch_guard_verdict(const char **warning)
{
    const struct guard *guard = &latput_guard;

    (void)warning;
    if (guard->after.stack != guard->caller.stack - FRAME_BYTES)
        return "does not restore the stack pointer, sp";
    if (guard->entry.damage)
        return guard_stack_verdict(&guard->entry);
    if (guard->after.fpcr != guard->caller.fpcr)
        return "changes the floating-point control register, FPCR";
    return register_verdict(guard);
}

void latput_arch_guard_recover(void)
{
    if (latput_guard.caller.stack)
        __asm__ volatile("msr fpcr, %0" : : "r"(latput_guard.caller.fpcr));
}
