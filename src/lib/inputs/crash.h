/* Where a process was when a signal killed it. Plain data, so that another process can read it. */
#pragma once

#include "arch.h"
#include "lib/base/base.h"

#include <signal.h>

enum latput_crash_cause {
    LATPUT_CRASH_PLAIN,
    LATPUT_CRASH_SENT, /* by raise or kill, so no instruction is to blame */
    LATPUT_CRASH_PROTECTION,
    LATPUT_CRASH_STACK_OVERFLOW,
    LATPUT_CRASH_WILD_JUMP,
};

struct latput_crash {
    int signal, code; /* 0 if there has been none; si_code */
    enum latput_crash_cause cause;
    uintptr_t address, pc;
    bool has_address, has_pc;
    unsigned char bytes[LATPUT_ARCH_INSTRUCTION_BYTES]; /* from the pc on */
    unsigned byte_count;
    /* Where the pc lies; after a wild jump, the return address. */
    bool has_object;
    uintptr_t offset; /* an address as the object's own symbols give it */
    char object[512]; /* empty for the program itself */
};

/* For a signal handler, from its last two arguments. It takes some system calls. */
void latput_crash_record(struct latput_crash *crash, const siginfo_t *details,
                         const void *ucontext);

/* Appends "crashed with SIGSEGV (Segmentation fault)" and all else that is known. */
void latput_crash_describe(const struct latput_crash *crash, struct latput_error *error);

/* Of that, only the instruction and its place. */
void latput_crash_describe_site(const struct latput_crash *crash, struct latput_error *error);

/* As in "SIGSEGV"; NULL for a signal that does not come of a crash. */
const char *latput_signal_name(int number);
