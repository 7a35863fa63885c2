#include "../core_cases.h"

enum { SMALL = 0x20, BIG = 0x40 };

const struct core_case core_cases[] = {
    {{0x00830f10, "AuthenticAMD"}, "zen2", 4},
    {{0x00a00f11, "AuthenticAMD"}, "zen3", 6},
    {{0x00a10f11, "AuthenticAMD"}, "zen4", 6},
    {{0x00b00f21, "AuthenticAMD"}, "zen5", 8},
    {{0x00900f01, "HygonGenuine"}, "zen1", 4},
    {{0x00050657, "GenuineIntel"}, "skylake-x", 4},
    {{0x000806f8, "GenuineIntel"}, "golden-cove", 6},
    {{0x00090672, "GenuineIntel", BIG}, "golden-cove", 6},
    {{0x00090672, "GenuineIntel", SMALL}, "gracemont", 0},
    {{0x000b06e0, "GenuineIntel", SMALL}, "gracemont", 0},
    {{0x000c0662, "GenuineIntel", BIG}, "lion-cove", 0},
    {{0x000c0662, "GenuineIntel", SMALL}, "skymont", 0},
    {{0x000a06f3, "GenuineIntel"}, "crestmont", 0},
    {{0x000506c9, "GenuineIntel"}, "goldmont", 0},
    {{0x00400f10, "GenuineIntel"}, "panther-cove", 0},
    /* Models that no table has, and the numbers of one vendor under another. */
    {{0x000f06f0, "GenuineIntel", SMALL}, "atom", 0},
    {{0x000f06f0, "GenuineIntel", BIG}, "unknown", 0},
    {{0x00000600, "GenuineIntel"}, "unknown", 0},
    {{0x000006fe, "CentaurHauls"}, "unknown", 0},
    {{0x00040672, "CentaurHauls"}, "unknown", 0},
    {{0x00900f01, "AuthenticAMD"}, "unknown", 0},
    {{0}},
};
