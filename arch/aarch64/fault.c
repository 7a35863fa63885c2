#include "fault.h"

#include <signal.h>

struct latput_fault_site latput_arch_fault_site(const void *ucontext)
{
    const mcontext_t *machine = &((const ucontext_t *)ucontext)->uc_mcontext;
    register uintptr_t link __asm__("x30") = machine->regs[30];

    /* xpaclri strips a pointer's signature, and is a NOP where there are none. */
    __asm__("hint 7" : "+r"(link));
    return (struct latput_fault_site){machine->pc, machine->sp, link};
}
