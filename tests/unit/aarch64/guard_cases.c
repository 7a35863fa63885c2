#include "../guard_cases.h"

target clobber_x28, clobber_d15, clobber_upper_v8, clobber_upper_v17, clobber_v23, clobber_scratch,
    lose_stack;

const uint32_t scratch_integers = 0x7ffff, scratch_vectors = 0xffffffff;
const unsigned char_bytes = 1;

const struct guard_case guard_cases[] = {
    {clobber_x28, false, "clobbers x28"},
    {clobber_d15, false, "clobbers d15"},
    {clobber_d15, true, "clobbers q15"},
    {clobber_upper_v8, false, NULL},
    {clobber_upper_v8, true, "clobbers q8"},
    {clobber_upper_v17, false, NULL},
    {clobber_upper_v17, true, "clobbers q17"},
    {clobber_v23, true, "clobbers q23"},
    {clobber_scratch, true, NULL},
    {lose_stack, false, "does not restore the stack pointer, sp"},
    {NULL},
};
