#include "lib/inputs/crash.h"

#include "fault.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns how many bytes could be read. Through a pipe, a bad address is an error and no fault. */
static unsigned read_safely(void *to, uintptr_t from, unsigned bytes)
{
    unsigned count = 0;
    int ends[2];

    if (pipe(ends) != 0)
        return 0;
    while (count < bytes && syscall(SYS_write, ends[1], from + count, 1) == 1)
        count++;
    close(ends[1]);
    ssize_t got = read(ends[0], to, count);
    close(ends[0]);
    return got > 0 ? got : 0;
}

struct search {
    struct latput_crash *crash;
    uintptr_t address;
    bool is_past_program;
};

static bool has_code_at(const struct dl_phdr_info *object, uintptr_t offset)
{
    for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_X &&
            offset - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

static int try_object(struct dl_phdr_info *object, size_t size, void *context)
{
    struct search *search = context;
    struct latput_crash *crash = search->crash;
    const char *name = search->is_past_program ? object->dlpi_name : "";

    (void)size;
    search->is_past_program = true;
    if (!has_code_at(object, search->address - object->dlpi_addr))
        return 0;
    crash->offset = search->address - object->dlpi_addr;
    memcpy(crash->object, name, strnlen(name, sizeof crash->object - 1));
    crash->has_object = true;
    return 1;
}

/* All from the stack pointer up to the top of the first thread's stack is there, unless the stack
 * could not grow that far. */
static bool overflows_stack(uintptr_t address, uintptr_t stack)
{
    const uintptr_t top = getauxval(AT_RANDOM), largest_probe = 1 << 16, largest_stack = 1UL << 32;

    return syscall(SYS_gettid) == getpid() && top - stack < largest_stack && address < top &&
           address >= stack - largest_probe;
}

static enum latput_crash_cause cause_of(const struct latput_crash *crash, uintptr_t stack)
{
    if (crash->signal != SIGSEGV && crash->signal != SIGBUS)
        return LATPUT_CRASH_PLAIN;
    if (!crash->has_address)
        return LATPUT_CRASH_PROTECTION;
    if (crash->address == crash->pc)
        return LATPUT_CRASH_WILD_JUMP;
    return overflows_stack(crash->address, stack) ? LATPUT_CRASH_STACK_OVERFLOW
                                                  : LATPUT_CRASH_PLAIN;
}

static void record_site(struct latput_crash *crash, struct latput_fault_site site)
{
    struct search search = {crash, site.pc};

    crash->pc = site.pc;
    crash->has_pc = true;
    crash->cause = cause_of(crash, site.stack);
    if (crash->cause == LATPUT_CRASH_WILD_JUMP) {
        search.address = site.return_address;
        if (site.return_address_in_memory)
            read_safely(&search.address, (uintptr_t)site.return_address_in_memory,
                        sizeof search.address);
    } else {
        crash->byte_count = read_safely(crash->bytes, site.pc, sizeof crash->bytes);
    }
    /* Last, since the crash may have damaged the loader's lists. */
    dl_iterate_phdr(try_object, &search);
}

void latput_crash_record(struct latput_crash *crash, const siginfo_t *details, const void *ucontext)
{
    const int number = details->si_signo, code = details->si_code, saved_errno = errno;

    *crash = (struct latput_crash){number, code};
    if (code <= 0) {
        crash->cause = LATPUT_CRASH_SENT;
        return;
    }
    crash->has_address = (number == SIGSEGV || number == SIGBUS) && code != SI_KERNEL;
    crash->address = crash->has_address ? (uintptr_t)details->si_addr : 0;
    record_site(crash, latput_arch_fault_site(ucontext));
    errno = saved_errno;
}

const char *latput_signal_name(int number)
{
    static const char *const names[] = {
        [SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",
        [SIGFPE] = "SIGFPE", [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGSYS] = "SIGSYS",
    };
    return (unsigned)number < LATPUT_COUNT(names) ? names[number] : NULL;
}

#define APPEND(error, ...) latput_append((error)->text, sizeof(error)->text, __VA_ARGS__)

/* Where lengths vary, only a decoder could tell where the instruction ends. */
static void describe_bytes(const struct latput_crash *crash, struct latput_error *error)
{
    enum { SHOWN_BYTES = 8 };
    uint32_t word;

    if (sizeof crash->bytes == sizeof word) {
        memcpy(&word, crash->bytes, sizeof word);
        APPEND(error, "0x%08x", word);
        return;
    }
    for (unsigned i = 0; i < latput_min(crash->byte_count, SHOWN_BYTES); i++)
        APPEND(error, "%02x ", crash->bytes[i]);
    APPEND(error, "...");
}

/* src/build/crash.c knows these words, and puts names in place of the numbers. */
void latput_crash_describe_site(const struct latput_crash *crash, struct latput_error *error)
{
    const char *slash = strrchr(crash->object, '/');

    if (crash->cause == LATPUT_CRASH_WILD_JUMP) {
        if (!crash->has_object)
            return;
        APPEND(error, ", called from ");
    } else if (crash->byte_count > 0) {
        APPEND(error, ", in `");
        describe_bytes(crash, error);
        APPEND(error, "` at ");
    } else {
        APPEND(error, ", in code at ");
    }
    if (*crash->object)
        APPEND(error, "%.40s+", slash ? slash + 1 : crash->object);
    APPEND(error, "0x%lx", crash->has_object ? crash->offset : crash->pc);
}

void latput_crash_describe(const struct latput_crash *crash, struct latput_error *error)
{
    static const char *const causes[] = {
        [LATPUT_CRASH_PLAIN] = "",
        [LATPUT_CRASH_SENT] = ", sent by raise or kill",
        [LATPUT_CRASH_PROTECTION] =
            ", a misaligned or non-canonical access or a privileged instruction",
        [LATPUT_CRASH_STACK_OVERFLOW] = ", a stack overflow",
        [LATPUT_CRASH_WILD_JUMP] = ", a jump to where there is no code",
    };
    const char *name = latput_signal_name(crash->signal);

    APPEND(error, "crashed with %s (%s)", name ? name : "a signal", strsignal(crash->signal));
    if (crash->has_address)
        APPEND(error, " at address 0x%lx", crash->address);
    APPEND(error, "%s", causes[crash->cause]);
    if (crash->has_pc)
        latput_crash_describe_site(crash, error);
}
