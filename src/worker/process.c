#include "worker/process.h"

#include "worker/errand.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ERRAND_OPTION "--errand"

enum { MESSAGES_FD = BOARD_FD + 1, MESSAGES_BYTES = 4096 };

static sigset_t awaited_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    return signals;
}

/* A file in memory that cannot grow, however much the code under test prints. */
static bool make_file(int wanted_fd, size_t bytes)
{
    int fd = memfd_create("latput", MFD_ALLOW_SEALING);
    bool made = fd >= 0 && ftruncate(fd, (off_t)bytes) == 0 &&
                fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) == 0 && dup2(fd, wanted_fd) == wanted_fd;
    if (fd >= 0 && fd != wanted_fd)
        close(fd);
    return made;
}

static struct board *map_board(void)
{
    void *board = mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, BOARD_FD, 0);
    return board == MAP_FAILED ? NULL : board;
}

struct board *latput_board_new(struct latput_error *error)
{
    sigset_t signals = awaited_signals();
    struct board *board = NULL;

    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!make_file(BOARD_FD, sizeof *board) || !make_file(MESSAGES_FD, MESSAGES_BYTES) ||
        !(board = map_board()))
        latput_fail(error, "cannot make shared memory: %s", strerror(errno));
    return board;
}

static _Noreturn void serve(struct board *board)
{
    if (board)
        latput_errand_run(board);
    _exit(board ? 0 : 1);
}

void latput_process_serve(char **argv)
{
    if (argv[0] && argv[1] && strcmp(argv[1], ERRAND_OPTION) == 0)
        serve(map_board());
}

static _Noreturn void become_errand(struct board *board)
{
    sigset_t signals = awaited_signals();
    int nowhere = open("/dev/null", O_RDWR);

    /* A group of its own, so that whatever the code under test starts can be ended with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    dup2(board->errand == ERRAND_ROUND ? nowhere : MESSAGES_FD, STDERR_FILENO);
    /* A new image moves the stack, the heap and the libraries, as a rerun would. A bare board or
     * an emulator may have no way to start one; there the fork has to do. */
    execv("/proc/self/exe", (char *[]){"latput-worker", ERRAND_OPTION, NULL});
    serve(board);
}

/* What the code under test last said, such as a failed assertion. */
static void add_last_message(struct latput_error *how)
{
    char text[MESSAGES_BYTES + 1] = "";
    off_t length = lseek(MESSAGES_FD, 0, SEEK_CUR);

    if (length <= 0 || pread(MESSAGES_FD, text, length, 0) != length)
        return;
    while (length > 0 && text[length - 1] == '\n')
        text[--length] = '\0';
    const char *line = strrchr(text, '\n');
    size_t used = strlen(how->text);
    snprintf(how->text + used, sizeof how->text - used, " after printing \"%.160s\"",
             line ? line + 1 : text);
}

static const char *signal_name(int number)
{
    static const char *const names[] = {
        [SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",
        [SIGFPE] = "SIGFPE", [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGSYS] = "SIGSYS",
    };
    return number < (int)LATPUT_COUNT(names) && names[number] ? names[number] : "a signal";
}

static struct outcome outcome_of(int status, const struct board *board)
{
    struct outcome outcome = {ENDED_WELL, WIFSIGNALED(status) ? WTERMSIG(status) : 0, {""}};

    for (size_t i = 0; i < board->job_count; i++)
        if (board->posts[i].due && !board->posts[i].done)
            outcome.ending = ENDED_BADLY;
    if (outcome.ending == ENDED_WELL)
        return outcome;
    if (outcome.signal)
        latput_fail(&outcome.how, "crashed with %s (%s)", signal_name(outcome.signal),
                    strsignal(outcome.signal));
    else
        latput_fail(&outcome.how, "exited with status %d instead of returning",
                    WEXITSTATUS(status));
    add_last_message(&outcome.how);
    return outcome;
}

static int end_process(pid_t process)
{
    int status = 0;
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    waitpid(process, &status, 0);
    return status;
}

struct outcome latput_process_run(struct board *board, double timeout_seconds)
{
    const sigset_t signals = awaited_signals();
    const struct timespec tick = {.tv_nsec = 20000000};
    struct outcome outcome = {ENDED_BADLY, 0, {""}};
    uint64_t progress = board->progress;
    double idle_seconds = 0;

    lseek(MESSAGES_FD, 0, SEEK_SET);
    pid_t process = fork();
    if (process == 0)
        become_errand(board);
    if (process < 0) {
        latput_fail(&outcome.how, "cannot start a process: %s", strerror(errno));
        return outcome;
    }
    /* Counting ticks, not reading a clock, leaves out time for which we were stopped ourselves. */
    while (idle_seconds < timeout_seconds) {
        siginfo_t ended = {0};
        int number = sigtimedwait(&signals, NULL, &tick);
        if (number > 0 && number != SIGCHLD) {
            end_process(process);
            return (struct outcome){.ending = ENDED_INTERRUPTED};
        }
        if (waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
            return outcome_of(end_process(process), board);
        idle_seconds = progress == board->progress ? idle_seconds + (double)tick.tv_nsec / 1e9 : 0;
        progress = board->progress;
    }
    end_process(process);
    latput_fail(&outcome.how, "timed out: no return within %g s (--timeout)", timeout_seconds);
    return outcome;
}
