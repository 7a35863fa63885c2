#include "lib/check/sandbox.h"

#include "lib/check/watch.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DONE_STATUS = 77, REFUSED_STATUS };

void *latput_shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    return memory == MAP_FAILED ? NULL : memory;
}

/* Against mistakes, not against malice. */
static bool confine(void)
{
    static const unsigned allowed[] = {
        SYS_brk,
        SYS_mmap,
        SYS_munmap,
        SYS_mremap,
        SYS_mprotect,
        SYS_madvise,
        SYS_mincore,
        SYS_rt_sigreturn,
        SYS_rt_sigprocmask,
        SYS_rt_sigaction,
        SYS_sigaltstack,
        SYS_clock_gettime,
        SYS_getpid,
        SYS_gettid,
        SYS_getrandom,
        SYS_futex,
        SYS_exit,
#ifdef __SANITIZE_ADDRESS__
        /* It looks for the stack in /proc whenever a signal handler jumps out. */
        SYS_openat,
        SYS_read,
        SYS_close,
        SYS_fstat,
        SYS_newfstatat,
        SYS_prlimit64,
        SYS_sched_getaffinity,
#endif
    };
    enum { COUNT = LATPUT_COUNT(allowed) };
    /* A failed assertion cannot print, and so goes on to abort. */
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT + 1] = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_writev, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, STDERR_FILENO, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EBADF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};

    for (unsigned i = 0; i < COUNT; i++)
        rules[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, allowed[i],
                                                    LATPUT_COUNT(rules) - 3 - i, 0);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){LATPUT_COUNT(rules), rules}) == 0;
}

pid_t latput_sandbox_start(void (*work)(void *), void *data)
{
    const pid_t process = fork();

    if (process != 0)
        return process;
    latput_watch_tick(true);
    bool is_confined = confine();
    if (is_confined)
        work(data);
    return (pid_t)syscall(SYS_exit, is_confined ? DONE_STATUS : REFUSED_STATUS);
}

enum latput_sandbox_end latput_sandbox_wait(pid_t process)
{
    int status = 0;

    while (process > 0 && waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (process < 0 || (WIFEXITED(status) && WEXITSTATUS(status) == REFUSED_STATUS))
        return LATPUT_NO_SANDBOX;
    return WIFEXITED(status) && WEXITSTATUS(status) == DONE_STATUS ? LATPUT_WORK_DONE
                                                                   : LATPUT_WORK_DIED;
}
