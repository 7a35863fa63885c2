#include "../core_cases.h"

const struct core_case core_cases[] = {
    {{0x413fd0c1}, "neoverse-n1"},
    {{0x410fd4f1}, "neoverse-v2"},
    {{0x410fd490}, "neoverse-n2"},
    {{0x6d0fd490}, "cobalt-100"},
    {{0x611f0221}, "apple-m1-icestorm"},
    {{0x611f0231}, "apple-m1-firestorm"},
    {{0x481fd010}, "tsv110"},
    {{0x4e0f0040}, "carmel"},
    {{0xc00fac40}, "ampere-1a"},
    /* One part number under three implementers. */
    {{0x461f0010}, "a64fx"},
    {{0x512f0011}, "oryon"},
    {{0x410f0010}, "unknown"},
    {{0}, "unknown"},
    {{0}},
};
