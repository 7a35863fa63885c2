#include "arch.h"

#include <stdio.h>
#include <sys/auxv.h>

/* Part numbers as in the kernel's asm/cputype.h. None of these cores has SMT, so none needs a
 * limit for its canary. */
static const struct {
    unsigned implementer, part;
    const char *name;
} cores[] = {
    {0x41, 0xd03, "cortex-a53"},  {0x41, 0xd05, "cortex-a55"},  {0x41, 0xd07, "cortex-a57"},
    {0x41, 0xd08, "cortex-a72"},  {0x41, 0xd09, "cortex-a73"},  {0x41, 0xd0a, "cortex-a75"},
    {0x41, 0xd0b, "cortex-a76"},  {0x41, 0xd0c, "neoverse-n1"}, {0x41, 0xd0d, "cortex-a77"},
    {0x41, 0xd40, "neoverse-v1"}, {0x41, 0xd41, "cortex-a78"},  {0x41, 0xd44, "cortex-x1"},
    {0x41, 0xd46, "cortex-a510"}, {0x41, 0xd47, "cortex-a710"}, {0x41, 0xd48, "cortex-x2"},
    {0x41, 0xd49, "neoverse-n2"}, {0x41, 0xd4f, "neoverse-v2"}, {0x41, 0xd80, "cortex-a520"},
    {0x41, 0xd81, "cortex-a720"}, {0x41, 0xd84, "neoverse-v3"}, {0x46, 0x001, "a64fx"},
    {0xc0, 0xac3, "ampere-1"},
};

void latput_arch_identify(struct latput_core *core)
{
    enum { KERNEL_EMULATES_ID_REGISTERS = 1 << 11 }; /* HWCAP_CPUID */
    uint64_t id = 0;

    if (getauxval(AT_HWCAP) & KERNEL_EMULATES_ID_REGISTERS)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    unsigned implementer = id >> 24 & 0xff, part = id >> 4 & 0xfff;

    *core = (struct latput_core){.name = "unknown"};
    snprintf(core->model, sizeof core->model, "AArch64 implementer %#x part %#x", implementer,
             part);
    for (size_t i = 0; i < sizeof cores / sizeof *cores; i++)
        if (implementer == cores[i].implementer && part == cores[i].part) {
            core->name = cores[i].name;
            snprintf(core->model, sizeof core->model, "AArch64 %s", core->name);
        }
}
