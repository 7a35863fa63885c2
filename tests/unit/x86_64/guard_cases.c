#include "../guard_cases.h"

target clobber_r15, clobber_scratch, lose_stack, set_direction;

const uint32_t scratch_integers = 0x0fc7, scratch_vectors = 0xffff;
const unsigned char_bytes = 4;

const struct guard_case guard_cases[] = {
    {clobber_r15, false, "clobbers r15"},
    {clobber_scratch, false, NULL},
    {clobber_scratch, true, NULL},
    {lose_stack, false, "does not restore the stack pointer, rsp"},
    {set_direction, false, "leaves the direction flag (DF) set"},
    {NULL},
};
