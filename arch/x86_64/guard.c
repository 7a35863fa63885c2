#include "guard.h"

#include "guard_entry.h"

#include <cpuid.h>
#include <immintrin.h>

enum { KEPT = 6, UPPER_LANES_IN_USE = 1 << 2 | 1 << 6 };

/* guard_stub.S relies on these layouts. */
struct state {
    uint64_t kept[KEPT], stack, flags;
    uint32_t mxcsr, in_use;
    uint32_t x87_control, x87_status, x87_tags, x87_rest[7];
};

struct guard {
    struct guard_entry entry;
    void (*target)(void);
    void *return_address;
    uint64_t before[KEPT];
    struct state caller, after;
    bool watch_upper;
    unsigned x87_results;
};

__thread struct guard latput_guard __attribute__((visibility("hidden")));

_Static_assert(offsetof(struct guard, watch_upper) == ENTRY_END + 288,
               "guard_stub.S knows the layout");

/* Whether xgetbv tells if the upper halves of the vector registers are in use. */
__attribute__((target("avx,xsave"))) static bool upper_lanes_show(void)
{
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid_count(0xd, 1, &eax, &ebx, &ecx, &edx) || !(eax & 4))
        return false;
    _mm256_zeroupper();
    return !(_xgetbv(1) & UPPER_LANES_IN_USE);
}

void latput_arch_guard_arm(void (*target)(void), const struct latput_convention *convention,
                           uint64_t junk)
{
    static __thread int upper_lanes_known = -1; /* cpuid traps under a hypervisor */

    if (upper_lanes_known < 0)
        upper_lanes_known = __builtin_cpu_supports("avx") && upper_lanes_show();
    latput_guard.target = target;
    latput_guard.x87_results =
        convention->results[0].place.file == LATPUT_OTHER_FILE ? convention->result_count : 0;
    latput_guard.watch_upper = convention->vector_bytes == 16 && upper_lanes_known;
    for (int i = 0; i < KEPT; i++)
        latput_guard.before[i] = 0x9e3779b97f4a7c15 * (i + 1);
    latput_guard.entry.junk_seed = junk;
    guard_place_arguments(&latput_guard.entry, convention);
    if (junk) {
        guard_draw_floats(&latput_guard.entry);
        guard_draw_integers(&latput_guard.entry);
    }
}

static unsigned x87_values(const struct state *state)
{
    unsigned count = 0;
    for (int i = 0; i < 8; i++)
        count += (state->x87_tags >> 2 * i & 3) != 3;
    return count;
}

const char *latput_arch_guard_verdict(const char **warning)
{
    enum { DIRECTION = 1 << 10, MXCSR_CONTROL = 0xffc0 };
    static const char *const clobbers[KEPT] = {"clobbers rbx", "clobbers rbp", "clobbers r12",
                                               "clobbers r13", "clobbers r14", "clobbers r15"};
    const struct state *caller = &latput_guard.caller, *after = &latput_guard.after;

    if (latput_guard.watch_upper && after->in_use & UPPER_LANES_IN_USE)
        *warning = "returns with the upper halves of vector registers in use: a vzeroupper is "
                   "missing, which slows SSE code that follows";
    if (after->stack != caller->stack - FRAME_BYTES)
        return "does not restore the stack pointer, rsp";
    if (latput_guard.entry.damage)
        return guard_stack_verdict(&latput_guard.entry);
    for (int i = 0; i < KEPT; i++)
        if (after->kept[i] != latput_guard.before[i])
            return clobbers[i];
    if (after->flags & DIRECTION)
        return "leaves the direction flag (DF) set";
    if ((after->mxcsr ^ caller->mxcsr) & MXCSR_CONTROL)
        return "changes the floating-point control bits of MXCSR";
    if ((uint16_t)after->x87_control != (uint16_t)caller->x87_control)
        return "changes the x87 control word";
    if (x87_values(after) != latput_guard.x87_results)
        return "leaves the wrong number of values on the x87 stack (a missing emms, or a wrong "
               "result type?)";
    return NULL;
}

/* A signal handler starts with the default state, and siglongjmp keeps that. */
void latput_arch_guard_recover(void)
{
    const struct state *caller = &latput_guard.caller;

    if (!caller->stack)
        return;
    __asm__ volatile("cld; fninit; fldcw %0; ldmxcsr %1"
                     :
                     : "m"(caller->x87_control), "m"(caller->mxcsr));
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
}
