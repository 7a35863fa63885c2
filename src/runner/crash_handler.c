#include "runner/crash_handler.h"

#include <stdatomic.h>
#include <unistd.h>

static struct latput_crash *record;
static pid_t worker; /* children of the code under test share the record, but are not to fill it */

/* A program whose code uses undefined symbols has this. */
void latput_name_undefined(const void *address) __attribute__((weak));

static void on_crash(int number, siginfo_t *details, void *ucontext)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    sigset_t signals;

    /* A second fault then kills at once, even if another handler has called this one. */
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    if (getpid() == worker) {
        while (atomic_flag_test_and_set(&is_taken))
            pause(); /* until the thread that crashed first has ended the process */
        latput_crash_record(record, details, ucontext);
        if (latput_name_undefined && number == SIGSEGV)
            latput_name_undefined(details->si_addr);
    }
    signal(number, SIG_DFL);
    raise(number);
    sigdelset(&signals, number);
    sigprocmask(SIG_SETMASK, &signals, NULL);
}

void latput_watch_crashes(struct latput_crash *crash)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    static _Alignas(64) char stack[1 << 17]; /* the thread's own may be full, or lost */
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction before;

    record = crash;
    worker = getpid();
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < LATPUT_COUNT(faults); i++)
        if (sigaction(faults[i], &action, &before) == 0 && before.sa_handler != SIG_DFL &&
            before.sa_handler != SIG_IGN)
            sigaction(faults[i], &before, NULL);
}
