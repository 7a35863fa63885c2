#include "fault.h"

#include <signal.h>

struct latput_fault_site latput_arch_fault_site(const void *ucontext)
{
    enum { BREAKPOINT = 3 }; /* reported after its one byte */
    const greg_t *registers = ((const ucontext_t *)ucontext)->uc_mcontext.gregs;

    return (struct latput_fault_site){registers[REG_RIP] - (registers[REG_TRAPNO] == BREAKPOINT),
                                      registers[REG_RSP],
                                      .return_address_in_memory = (void *)registers[REG_RSP]};
}
