#include "lib/check/watch.h"

#include "guard.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>

static const int watched[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};

/* A signal handler can be told nothing. */
static __thread struct {
    struct latput_watch *volatile watch; /* while a call is under way */
    sigjmp_buf escape;
    volatile unsigned ticks;
} current;
static struct sigaction earlier[LATPUT_COUNT(watched)];
static bool is_started, is_ticking;

static void protect_guards(const struct latput_guarded_buffer *buffer, int access)
{
    mprotect(buffer->region.start - LATPUT_GUARD_BYTES, LATPUT_GUARD_BYTES, access);
    mprotect(buffer->region.start + buffer->region.bytes, LATPUT_GUARD_BYTES, access);
}

/* The first fault in a guard page makes it readable: if the access faults again, it is a write. */
static bool mend_fault(struct latput_watch *watch, const unsigned char *address)
{
    const struct latput_region *region = watch->read_only ? &watch->read_only->region : NULL;

    if (region && (size_t)(address - region->start) < region->bytes) {
        mprotect(region->start, region->bytes, PROT_READ | PROT_WRITE);
        watch->read_only = NULL;
        return true;
    }
    for (size_t i = 0; !watch->buffer && i < watch->buffer_count; i++)
        if (latput_guarded_covers(&watch->buffers[i], (uintptr_t)address)) {
            watch->buffer = &watch->buffers[i];
            watch->address = address;
            protect_guards(watch->buffer, PROT_READ);
            return true;
        }
    watch->wrote = address == watch->address;
    return false;
}

static void pass_on(int number, siginfo_t *details, void *context)
{
    const struct sigaction *action = earlier;

    while (watched[action - earlier] != number)
        action++;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, details, context);
    } else {
        action->sa_handler(number);
    }
}

static void on_signal(int number, siginfo_t *details, void *context)
{
    struct latput_watch *watch = current.watch;

    if (number == SIGPROF && !(watch && watch->most_ticks && ++current.ticks > watch->most_ticks))
        return;
    if (watch && number == SIGSEGV && mend_fault(watch, details->si_addr)) {
        if (watch->buffer && watch->crash && !watch->crash->signal)
            latput_crash_record(watch->crash, details, context);
        return;
    }
    if (watch && (watch->buffer || watch->recovers || number == SIGPROF)) {
        /* That is how abort() and exit() show in a sandbox. */
        bool ends = number == SIGSYS &&
                    (details->si_syscall == SYS_tgkill || details->si_syscall == SYS_tkill ||
                     details->si_syscall == SYS_exit_group);
        watch->signal = ends ? SIGABRT : number;
        siglongjmp(current.escape, 1);
    }
    pass_on(number, details, context);
}

bool latput_watch_start(struct latput_error *error)
{
    /* The function may have lost the stack pointer; a worker has a stack for that. */
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};

    for (size_t i = 0; !is_started && i < LATPUT_COUNT(watched); i++) {
        if (sigaction(watched[i], &action, &earlier[i]) != 0)
            return latput_fail(error, "cannot watch for faults");
        /* The code under test keeps a signal that it handles itself, but for those of guard pages.
         */
        if (watched[i] != SIGSEGV && earlier[i].sa_handler != SIG_DFL &&
            earlier[i].sa_handler != SIG_IGN && !(earlier[i].sa_flags & SA_ONSTACK))
            sigaction(watched[i], &earlier[i], NULL);
    }
    return is_started = true;
}

void latput_watch_stop(void)
{
    if (!is_started)
        return;
    latput_watch_tick(false);
    for (size_t i = 0; i < LATPUT_COUNT(watched); i++)
        sigaction(watched[i], &earlier[i], NULL);
    is_started = false;
}

void latput_watch_tick(bool ticks)
{
    const struct timeval tick = {0, ticks ? (long)(LATPUT_WATCH_TICK_SECONDS * 1e6) : 0};

    is_ticking = ticks;
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

void latput_watch_run(struct latput_watch *watch, latput_loop *loop, size_t iterations, void *data)
{
    if (watch->most_ticks && !is_ticking)
        latput_watch_tick(true);
    current.ticks = 0;
    if (sigsetjmp(current.escape, 0) == 0) {
        current.watch = watch;
        loop(iterations, data);
        current.watch = NULL;
    } else {
        current.watch = NULL;
        latput_arch_guard_recover();
    }
    if (watch->buffer)
        protect_guards(watch->buffer, PROT_NONE);
}

struct peek {
    unsigned char *to;
    const volatile unsigned char *from;
    bool is_string;
    volatile size_t copied;
};

__attribute__((no_sanitize_address)) static void copy_bytes(size_t bytes, void *data)
{
    struct peek *peek = data;

    for (size_t i = 0; i < bytes && !(peek->is_string && i > 0 && !peek->to[i - 1]);
         peek->copied = ++i)
        peek->to[i] = peek->from[i];
}

size_t latput_peek(void *to, const void *from, size_t bytes, bool is_string)
{
    struct peek peek = {to, from, is_string};

    latput_watch_run(&(struct latput_watch){.recovers = true}, copy_bytes, bytes, &peek);
    return peek.copied;
}
