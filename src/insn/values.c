#include "insn/values.h"

guint64 float_pattern(enum float_value value, int bits)
{
    static const struct {
        guint64 half, single, twice;
    } patterns[] = {
        [FLOAT_ONE] = {0x3c00, 0x3f800000, 0x3ff0000000000000},
        [FLOAT_TINY] = {0x0800, 0x30800000, 0x3c30000000000000}, /* 2^-13, 2^-30, 2^-60 */
        [FLOAT_ALMOST_ONE] = {0x3bff, 0x3f7fffff, 0x3fefffffffffffff},
        [FLOAT_DIVIDEND] = {0x3cf1, 0x3f9e0651, 0x3ff3c0ca2a5b1d5d},
    };

    if (bits == 16)
        return patterns[value].half * 0x0001000100010001;
    return bits == 32 ? patterns[value].single * 0x100000001 : patterns[value].twice;
}
