#include "arch.h"

#include <cpuid.h>
#include <stdio.h>

/* A quiet core's canary was measured at its width on Zen 5. The others get more room. */
#define MEASURED(width) (1.025 / (width))
#define ASSUMED(width) (1.2 / (width))

/* The first match counts. Families 0x17 and up are AMD's, family 6 is Intel's. */
static const struct {
    unsigned family, first_model, last_model;
    const char *name;
    double canary_limit;
} cores[] = {
    {0x17, 0x00, 0x2f, "zen1", ASSUMED(4)},      {0x17, 0x30, 0xff, "zen2", ASSUMED(4.5)},
    {0x19, 0x10, 0x1f, "zen4", ASSUMED(6)},      {0x19, 0x60, 0xaf, "zen4", ASSUMED(6)},
    {0x19, 0x00, 0x5f, "zen3", ASSUMED(6)},      {0x1a, 0x00, 0x4f, "zen5", MEASURED(8)},
    {0x1a, 0x60, 0x7f, "zen5", MEASURED(8)},     {6, 0x2a, 0x2a, "sandy-bridge", ASSUMED(4)},
    {6, 0x2d, 0x2d, "sandy-bridge", ASSUMED(4)}, {6, 0x3a, 0x3a, "ivy-bridge", ASSUMED(4)},
    {6, 0x3e, 0x3e, "ivy-bridge", ASSUMED(4)},   {6, 0x3c, 0x3c, "haswell", ASSUMED(4)},
    {6, 0x3f, 0x3f, "haswell", ASSUMED(4)},      {6, 0x45, 0x46, "haswell", ASSUMED(4)},
    {6, 0x3d, 0x3d, "broadwell", ASSUMED(4)},    {6, 0x47, 0x47, "broadwell", ASSUMED(4)},
    {6, 0x4f, 0x4f, "broadwell", ASSUMED(4)},    {6, 0x56, 0x56, "broadwell", ASSUMED(4)},
    {6, 0x4e, 0x4e, "skylake", ASSUMED(4)},      {6, 0x5e, 0x5e, "skylake", ASSUMED(4)},
    {6, 0x55, 0x55, "skylake-x", ASSUMED(4)},    {6, 0x8e, 0x8e, "coffee-lake", ASSUMED(4)},
    {6, 0x9e, 0x9e, "coffee-lake", ASSUMED(4)},  {6, 0xa5, 0xa6, "coffee-lake", ASSUMED(4)},
    {6, 0x66, 0x66, "cannon-lake", ASSUMED(4)},  {6, 0x6a, 0x6c, "ice-lake", ASSUMED(5)},
    {6, 0x7d, 0x7e, "ice-lake", ASSUMED(5)},     {6, 0x8c, 0x8d, "ice-lake", ASSUMED(5)},
    {6, 0xa7, 0xa7, "ice-lake", ASSUMED(5)},     {6, 0x8f, 0x8f, "golden-cove", ASSUMED(6)},
    {6, 0x97, 0x97, "golden-cove", ASSUMED(6)},  {6, 0x9a, 0x9a, "golden-cove", ASSUMED(6)},
    {6, 0xb7, 0xb7, "golden-cove", ASSUMED(6)},  {6, 0xba, 0xba, "golden-cove", ASSUMED(6)},
    {6, 0xbf, 0xbf, "golden-cove", ASSUMED(6)},  {6, 0xcf, 0xcf, "golden-cove", ASSUMED(6)},
    {6, 0xaa, 0xae, "redwood-cove", ASSUMED(6)},
};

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

/* The small cores of a hybrid part share its model number. */
static bool is_atom(void)
{
    return cpuid(0).eax >= 0x1a && cpuid(0x1a).eax >> 24 == 0x20;
}

void latput_arch_identify(struct latput_core *core)
{
    struct leaf version = cpuid(1);
    unsigned family = (version.eax >> 8 & 15) + (version.eax >> 20 & 255);
    unsigned model = (version.eax >> 4 & 15) | (version.eax >> 12 & 0xf0);

    *core = (struct latput_core){.name = "unknown"};
    read_model(core);
    if (version.ecx >> 31) {
        struct leaf vendor = cpuid(0x40000000);
        memcpy(core->hypervisor, (const char *)&vendor + sizeof vendor.eax, 12);
    }
    if (is_atom()) {
        core->name = "atom";
        return;
    }
    for (size_t i = 0; i < sizeof cores / sizeof *cores; i++)
        if (family == cores[i].family && model >= cores[i].first_model &&
            model <= cores[i].last_model) {
            core->name = cores[i].name;
            core->canary_limit = cores[i].canary_limit;
            return;
        }
}
