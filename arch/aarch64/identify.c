#include "arch.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

enum implementer {
    ARM = 0x41,
    BROADCOM = 0x42,
    CAVIUM = 0x43,
    FUJITSU = 0x46,
    HISILICON = 0x48,
    NVIDIA = 0x4e,
    APPLIED_MICRO = 0x50,
    QUALCOMM = 0x51,
    APPLE = 0x61,
    MICROSOFT = 0x6d,
    AMPERE = 0xc0,
};

/* Part numbers as in the kernel's asm/cputype.h. Few of these cores have SMT, and the width of
 * those is not known. */
static const struct {
    enum implementer implementer;
    unsigned part;
    const char *name;
} cores[] = {
    {ARM, 0xd03, "cortex-a53"},
    {ARM, 0xd04, "cortex-a35"},
    {ARM, 0xd05, "cortex-a55"},
    {ARM, 0xd07, "cortex-a57"},
    {ARM, 0xd08, "cortex-a72"},
    {ARM, 0xd09, "cortex-a73"},
    {ARM, 0xd0a, "cortex-a75"},
    {ARM, 0xd0b, "cortex-a76"},
    {ARM, 0xd0c, "neoverse-n1"},
    {ARM, 0xd0d, "cortex-a77"},
    {ARM, 0xd0e, "cortex-a76ae"},
    {ARM, 0xd40, "neoverse-v1"},
    {ARM, 0xd41, "cortex-a78"},
    {ARM, 0xd42, "cortex-a78ae"},
    {ARM, 0xd44, "cortex-x1"},
    {ARM, 0xd46, "cortex-a510"},
    {ARM, 0xd47, "cortex-a710"},
    {ARM, 0xd48, "cortex-x2"},
    {ARM, 0xd49, "neoverse-n2"},
    {ARM, 0xd4b, "cortex-a78c"},
    {ARM, 0xd4c, "cortex-x1c"},
    {ARM, 0xd4d, "cortex-a715"},
    {ARM, 0xd4e, "cortex-x3"},
    {ARM, 0xd4f, "neoverse-v2"},
    {ARM, 0xd80, "cortex-a520"},
    {ARM, 0xd81, "cortex-a720"},
    {ARM, 0xd82, "cortex-x4"},
    {ARM, 0xd83, "neoverse-v3ae"},
    {ARM, 0xd84, "neoverse-v3"},
    {ARM, 0xd85, "cortex-x925"},
    {ARM, 0xd87, "cortex-a725"},
    {ARM, 0xd89, "cortex-a720ae"},
    {ARM, 0xd8a, "c1-nano"},
    {ARM, 0xd8b, "c1-pro"},
    {ARM, 0xd8c, "c1-ultra"},
    {ARM, 0xd8e, "neoverse-n3"},
    {ARM, 0xd8f, "cortex-a320"},
    {ARM, 0xd90, "c1-premium"},
    {BROADCOM, 0x100, "brahma-b53"},
    {BROADCOM, 0x516, "vulcan"},
    {CAVIUM, 0x0a1, "thunderx"},
    {CAVIUM, 0x0a2, "thunderx"},
    {CAVIUM, 0x0a3, "thunderx"},
    {CAVIUM, 0x0af, "thunderx2"},
    {CAVIUM, 0x0b1, "octeon-tx2"},
    {CAVIUM, 0x0b2, "octeon-tx2"},
    {CAVIUM, 0x0b3, "octeon-tx2"},
    {CAVIUM, 0x0b4, "octeon-tx2"},
    {CAVIUM, 0x0b5, "octeon-tx2"},
    {CAVIUM, 0x0b6, "octeon-tx2"},
    {FUJITSU, 0x001, "a64fx"},
    {FUJITSU, 0x003, "monaka"},
    {HISILICON, 0xd01, "tsv110"},
    {HISILICON, 0xd02, "hip09"},
    {HISILICON, 0xd03, "hip10"},
    {HISILICON, 0xd06, "hip12"},
    {HISILICON, 0xd45, "hip10c"},
    {NVIDIA, 0x003, "denver"},
    {NVIDIA, 0x004, "carmel"},
    {NVIDIA, 0x010, "olympus"},
    {APPLIED_MICRO, 0x000, "x-gene"},
    {QUALCOMM, 0x001, "oryon"},
    {QUALCOMM, 0x200, "kryo"},
    {QUALCOMM, 0x800, "kryo-2xx-gold"},
    {QUALCOMM, 0x801, "kryo-2xx-silver"},
    {QUALCOMM, 0x802, "kryo-3xx-gold"},
    {QUALCOMM, 0x803, "kryo-3xx-silver"},
    {QUALCOMM, 0x804, "kryo-4xx-gold"},
    {QUALCOMM, 0x805, "kryo-4xx-silver"},
    {QUALCOMM, 0xc00, "falkor"},
    {APPLE, 0x022, "apple-m1-icestorm"},
    {APPLE, 0x023, "apple-m1-firestorm"},
    {APPLE, 0x024, "apple-m1-icestorm"},
    {APPLE, 0x025, "apple-m1-firestorm"},
    {APPLE, 0x028, "apple-m1-icestorm"},
    {APPLE, 0x029, "apple-m1-firestorm"},
    {APPLE, 0x032, "apple-m2-blizzard"},
    {APPLE, 0x033, "apple-m2-avalanche"},
    {APPLE, 0x034, "apple-m2-blizzard"},
    {APPLE, 0x035, "apple-m2-avalanche"},
    {APPLE, 0x038, "apple-m2-blizzard"},
    {APPLE, 0x039, "apple-m2-avalanche"},
    {APPLE, 0x042, "apple-m3-sawtooth"},
    {APPLE, 0x043, "apple-m3-everest"},
    {APPLE, 0x044, "apple-m3-sawtooth"},
    {APPLE, 0x045, "apple-m3-everest"},
    {APPLE, 0x048, "apple-m3-sawtooth"},
    {APPLE, 0x049, "apple-m3-everest"},
    {MICROSOFT, 0xd49, "cobalt-100"},
    {AMPERE, 0xac3, "ampere-1"},
    {AMPERE, 0xac4, "ampere-1a"},
};

static unsigned implementer_of(uint32_t midr)
{
    return midr >> 24;
}

static unsigned part_of(uint32_t midr)
{
    return midr >> 4 & 0xfff;
}

struct latput_core latput_arch_look_up_core(const struct latput_core_id *id)
{
    for (size_t i = 0; i < sizeof cores / sizeof *cores; i++)
        if (implementer_of(id->signature) == cores[i].implementer &&
            part_of(id->signature) == cores[i].part)
            return (struct latput_core){.name = cores[i].name};
    return (struct latput_core){.name = "unknown"};
}

void latput_arch_identify(struct latput_core *core)
{
    enum { KERNEL_EMULATES_ID_REGISTERS = 1 << 11 }; /* HWCAP_CPUID */
    uint64_t midr = 0;

    if (getauxval(AT_HWCAP) & KERNEL_EMULATES_ID_REGISTERS)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    *core = latput_arch_look_up_core(&(struct latput_core_id){.signature = midr});
    if (strcmp(core->name, "unknown") != 0)
        snprintf(core->model, sizeof core->model, "AArch64 %s", core->name);
    else
        snprintf(core->model, sizeof core->model, "AArch64 implementer %#x part %#x",
                 implementer_of(midr), part_of(midr));
}
