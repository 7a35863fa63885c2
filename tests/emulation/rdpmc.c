/* Preloaded on x86-64, this stands in for a PMU: it opens a cycle counter whose page allows rdpmc,
 * and emulates that instruction when it faults. The counter gains 1.25 for each real cycle, so a
 * figure shows where it came from. */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define COUNTS_PER_CYCLE 1.25

enum { COUNTER = 3, WIDTH = 48, PAGE_BYTES = 4096 };

static __typeof__(syscall) *real_syscall;
static __typeof__(sigaction) *real_sigaction;
static struct sigaction program_action;

static uint64_t ticks(void)
{
    __builtin_ia32_lfence();
    uint64_t now = __builtin_ia32_rdtsc();
    __builtin_ia32_lfence();
    return now;
}

static double time_additions(int hundreds)
{
    uint64_t start = ticks(), sum = 1;
    for (int i = 0; i < hundreds; i++)
        __asm__ volatile(".rept 100; add %1, %0; .endr" : "+r"(sum) : "r"(start));
    return (double)(ticks() - start);
}

/* The clock speed changes, so it is measured again every millisecond or so. */
static double ticks_per_cycle(uint64_t now)
{
    static uint64_t measured_at;
    static double ratio;

    if (now - measured_at > 3000000) {
        double shorter = 1e18, longer = 1e18;
        for (int i = 0; i < 3; i++) {
            double times[] = {time_additions(10), time_additions(410)};
            shorter = times[0] < shorter ? times[0] : shorter;
            longer = times[1] < longer ? times[1] : longer;
        }
        ratio = (longer - shorter) / 40000;
        measured_at = now;
    }
    return ratio;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Of the time since the last call. A real counter stands still while another process runs. */
static double share_on_cpu(void)
{
    static double last_own, last_wall;
    double own = seconds_on(CLOCK_THREAD_CPUTIME_ID), wall = seconds_on(CLOCK_MONOTONIC);
    double used = own - last_own, passed = wall - last_wall;

    last_own = own;
    last_wall = wall;
    return used > 0 && passed > used + 20e-6 ? used / passed : 1;
}

/* Its sign bit is set, as a real one's is. The time spent in here is not counted. */
static uint64_t read_counter(void)
{
    static uint64_t left_at, count = UINT64_C(3) << (WIDTH - 2);
    uint64_t now = ticks();
    double elapsed = (double)(left_at ? now - left_at : 0) * share_on_cpu();

    count += (uint64_t)(elapsed / ticks_per_cycle(now) * COUNTS_PER_CYCLE);
    share_on_cpu();
    left_at = ticks();
    return count & ((UINT64_C(1) << WIDTH) - 1);
}

static void on_fault(int number, siginfo_t *details, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (details->si_code == SI_KERNEL && memcmp((void *)registers[REG_RIP], "\x0f\x33", 2) == 0 &&
        (uint32_t)registers[REG_RCX] == COUNTER) {
        uint64_t count = read_counter();
        registers[REG_RAX] = (uint32_t)count;
        registers[REG_RDX] = (greg_t)(count >> 32);
        registers[REG_RIP] += 2;
    } else if (program_action.sa_flags & SA_SIGINFO) {
        program_action.sa_sigaction(number, details, context);
    } else {
        real_sigaction(number, &program_action, NULL);
    }
}

__attribute__((constructor)) static void install(void)
{
    real_syscall = dlsym(RTLD_NEXT, "syscall");
    real_sigaction = dlsym(RTLD_NEXT, "sigaction");
    real_sigaction(SIGSEGV,
                   &(struct sigaction){.sa_sigaction = on_fault,
                                       .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
                   &program_action);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *before)
{
    if (number != SIGSEGV)
        return real_sigaction(number, action, before);
    if (before)
        *before = program_action;
    if (action)
        program_action = *action;
    return 0;
}

/* A file that starts with the page. Reads get the zeros after it: an event never multiplexed. */
static int open_cycles(void)
{
    struct perf_event_mmap_page page = {.index = COUNTER + 1, .pmc_width = WIDTH};
    int fd = memfd_create("cycles", MFD_CLOEXEC);

    page.cap_user_rdpmc = 1;
    return write(fd, &page, sizeof page) == sizeof page && ftruncate(fd, 1 << 24) == 0 &&
                   lseek(fd, PAGE_BYTES, SEEK_SET) == PAGE_BYTES
               ? fd
               : -1;
}

long syscall(long number, ...)
{
    long words[6];
    va_list arguments;

    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    const struct perf_event_attr *event = (const struct perf_event_attr *)words[0];
    if (number == SYS_perf_event_open && event->type == PERF_TYPE_HARDWARE &&
        (uint32_t)event->config == PERF_COUNT_HW_CPU_CYCLES)
        return open_cycles();
    if (!real_syscall)
        install();
    return real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
