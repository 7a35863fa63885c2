#include "arch.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>

enum { NO_SMT = 0, UNKNOWN_WIDTH = 0 };

/* The first match counts. Hygon's first cores are AMD's Zen 1. */
static const struct {
    const char *vendor;
    unsigned family, first_model, last_model;
    const char *name;
    unsigned width;
} zen_cores[] = {
    {"AuthenticAMD", 0x17, 0x00, 0x2f, "zen1", 4}, {"AuthenticAMD", 0x17, 0x30, 0xff, "zen2", 4},
    {"HygonGenuine", 0x18, 0x00, 0x03, "zen1", 4}, {"AuthenticAMD", 0x19, 0x10, 0x1f, "zen4", 6},
    {"AuthenticAMD", 0x19, 0x60, 0xaf, "zen4", 6}, {"AuthenticAMD", 0x19, 0x00, 0x5f, "zen3", 6},
    {"AuthenticAMD", 0x1a, 0x00, 0x4f, "zen5", 8}, {"AuthenticAMD", 0x1a, 0x60, 0x7f, "zen5", 8},
};

/* Model numbers as in the kernel's asm/intel-family.h. */
static const struct {
    unsigned family;
    uint8_t models[8]; /* up to the first zero */
    const char *name;
    unsigned width;
    const char *small_core; /* of a hybrid part; it shares the model number and has no SMT */
} intel_cores[] = {
    {6, {0x0f, 0x16, 0x17, 0x1d}, "core2", NO_SMT},
    {6, {0x1a, 0x1e, 0x1f, 0x2e}, "nehalem", 4},
    {6, {0x25, 0x2c, 0x2f}, "westmere", 4},
    {6, {0x2a, 0x2d}, "sandy-bridge", 4},
    {6, {0x3a, 0x3e}, "ivy-bridge", 4},
    {6, {0x3c, 0x3f, 0x45, 0x46}, "haswell", 4},
    {6, {0x3d, 0x47, 0x4f, 0x56}, "broadwell", 4},
    {6, {0x4e, 0x5e}, "skylake", 4},
    {6, {0x55}, "skylake-x", 4},
    {6, {0x8e, 0x9e, 0xa5, 0xa6}, "coffee-lake", 4},
    {6, {0x66}, "cannon-lake", 4},
    {6, {0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0x9d, 0xa7}, "ice-lake", 5},
    {6, {0x8a}, "ice-lake", NO_SMT, "tremont"},
    {6, {0x8f, 0xcf, 0xd7}, "golden-cove", 6},
    {6, {0x97, 0x9a, 0xb7, 0xba, 0xbf}, "golden-cove", 6, "gracemont"},
    {6, {0xad, 0xae}, "redwood-cove", 6},
    {6, {0xaa, 0xac, 0xb5}, "redwood-cove", 6, "crestmont"},
    {6, {0xbd, 0xc5, 0xc6}, "lion-cove", NO_SMT, "skymont"},
    {6, {0xcc, 0xd5, 0xe5}, "cougar-cove", NO_SMT, "darkmont"},
    {6, {0x1c, 0x26}, "bonnell", UNKNOWN_WIDTH},
    {6, {0x27, 0x35, 0x36}, "saltwell", UNKNOWN_WIDTH},
    {6, {0x37, 0x4a, 0x4d, 0x5a}, "silvermont", NO_SMT},
    {6, {0x4c, 0x75}, "airmont", NO_SMT},
    {6, {0x5c, 0x5f}, "goldmont", NO_SMT},
    {6, {0x7a}, "goldmont-plus", NO_SMT},
    {6, {0x86, 0x96, 0x9c}, "tremont", NO_SMT},
    {6, {0xbe}, "gracemont", NO_SMT},
    {6, {0xaf, 0xb6}, "crestmont", NO_SMT},
    {6, {0xdd}, "darkmont", NO_SMT},
    {6, {0x57}, "knights-landing", UNKNOWN_WIDTH},
    {6, {0x85}, "knights-mill", UNKNOWN_WIDTH},
    {18, {0x01, 0x03}, "coyote-cove", UNKNOWN_WIDTH, "arctic-wolf"},
    {19, {0x01}, "panther-cove", UNKNOWN_WIDTH},
};

static struct latput_core look_up_zen(const char *vendor, unsigned family, unsigned model)
{
    for (size_t i = 0; i < sizeof zen_cores / sizeof *zen_cores; i++)
        if (strcmp(vendor, zen_cores[i].vendor) == 0 && family == zen_cores[i].family &&
            model >= zen_cores[i].first_model && model <= zen_cores[i].last_model)
            return (struct latput_core){.name = zen_cores[i].name, .width = zen_cores[i].width};
    return (struct latput_core){.name = "unknown"};
}

static struct latput_core look_up_intel(unsigned family, unsigned model, bool is_atom)
{
    for (size_t i = 0; model && i < sizeof intel_cores / sizeof *intel_cores; i++) {
        if (family != intel_cores[i].family ||
            !memchr(intel_cores[i].models, model, sizeof intel_cores[i].models))
            continue;
        if (is_atom && intel_cores[i].small_core)
            return (struct latput_core){.name = intel_cores[i].small_core};
        return (struct latput_core){.name = intel_cores[i].name, .width = intel_cores[i].width};
    }
    return (struct latput_core){.name = is_atom ? "atom" : "unknown"};
}

struct latput_core latput_arch_look_up_core(const struct latput_core_id *id)
{
    enum { ATOM_TYPE = 0x20 };
    unsigned family = (id->signature >> 8 & 15) + (id->signature >> 20 & 255);
    unsigned model = (id->signature >> 4 & 15) | (id->signature >> 12 & 0xf0);

    return strcmp(id->vendor, "GenuineIntel") == 0
               ? look_up_intel(family, model, id->type == ATOM_TYPE)
               : look_up_zen(id->vendor, family, model);
}

struct leaf {
    unsigned eax, ebx, ecx, edx;
};

static struct leaf cpuid(unsigned number)
{
    struct leaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}

static void read_model(struct latput_core *core)
{
    struct leaf brand[4] = {cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)};
    const char *text = (const char *)brand;
    int end = snprintf(core->model, sizeof core->model, "%.48s", text + strspn(text, " "));
    while (end > 0 && core->model[end - 1] == ' ')
        core->model[--end] = '\0';
}

static struct latput_core_id read_id(void)
{
    enum { HYBRID_LEAF = 0x1a };
    struct leaf first = cpuid(0);
    struct latput_core_id id = {.signature = cpuid(1).eax,
                                .type =
                                    first.eax >= HYBRID_LEAF ? cpuid(HYBRID_LEAF).eax >> 24 : 0};

    memcpy(id.vendor, (unsigned[]){first.ebx, first.edx, first.ecx}, sizeof id.vendor - 1);
    return id;
}

void latput_arch_identify(struct latput_core *core)
{
    struct latput_core_id id = read_id();

    *core = latput_arch_look_up_core(&id);
    read_model(core);
    if (cpuid(1).ecx >> 31) {
        struct leaf vendor = cpuid(0x40000000);
        memcpy(core->hypervisor, (const char *)&vendor + sizeof vendor.eax, 12);
    }
}
