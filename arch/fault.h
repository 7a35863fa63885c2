/* What an architecture supplies for telling where a signal struck. */
#pragma once

#include "arch.h"

struct latput_fault_site {
    uintptr_t pc; /* of the instruction to blame */
    uintptr_t stack;
    /* If a call has only just been made, one of these holds where it returns to. */
    uintptr_t return_address;
    const void *return_address_in_memory;
};

/* UCONTEXT is a signal handler's third argument, for a signal that an instruction raised. */
struct latput_fault_site latput_arch_fault_site(const void *ucontext);
