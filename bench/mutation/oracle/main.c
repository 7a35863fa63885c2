/* Usage: oracle CONTRACT LIBRARY SYMBOL...
   Prints a line for each symbol: "same", or how it differs from the reference. */
#include "oracle.h"

#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPORTED = 42 };

const struct contract *contract;
void *candidate;
volatile int alive;

void differs(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments);
    va_end(arguments);
    dprintf(STDOUT_FILENO, "\n");
    _exit(REPORTED);
}

static void watch(int signal)
{
    if (!alive)
        raise(SIGXCPU);
    alive = 0;
}

static _Noreturn void run_trials(void)
{
    /* In CPU time, so that load cannot change a verdict. */
    struct itimerval period = {{0, 200000}, {0, 200000}};
    prctl(PR_SET_DUMPABLE, 0);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = watch}, NULL);
    setitimer(ITIMER_VIRTUAL, &period, NULL);
    map_slots();
    for (long i = 0; i < contract->trials; i++) {
        new_alphabet();
        contract->trial();
    }
    dprintf(STDOUT_FILENO, "same\n");
    _exit(REPORTED);
}

static void judge(void)
{
    int status;
    pid_t child = fork();
    if (child == 0)
        run_trials();
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(2, "cannot run a child");
    if (WIFSIGNALED(status))
        dprintf(STDOUT_FILENO, "%s\n",
                WTERMSIG(status) == SIGXCPU ? "hangs" : strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != REPORTED)
        errx(2, "a child gave no verdict");
}

static const struct contract *find_contract(const char *name)
{
    const struct contract *families[] = {string_contracts, libm_contracts, pixel_contracts,
                                         limb_contracts};
    for (size_t i = 0; i < COUNT(families); i++)
        for (const struct contract *each = families[i]; each->name; each++)
            if (strcmp(each->name, name) == 0)
                return each;
    errx(2, "no contract for %s", name);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: oracle CONTRACT LIBRARY SYMBOL...");
    contract = find_contract(argv[1]);
    void *library = dlopen(argv[2], RTLD_NOW);
    for (int i = 3; i < argc; i++) {
        if (!library || !(candidate = dlsym(library, argv[i])))
            errx(2, "%s", dlerror());
        judge();
    }
    return 0;
}
