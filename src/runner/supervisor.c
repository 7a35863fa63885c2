#include "runner/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGES_BYTES = 4096 };

static sigset_t awaited_signals(void)
{
    sigset_t signals;
    struct sigaction hang_up;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    /* A blocked signal arrives even if it is ignored, as under nohup. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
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

bool latput_supervisor_open(struct latput_supervisor *supervisor, struct latput_error *error)
{
    sigset_t signals = awaited_signals();

    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return (make_file(LATPUT_EXCHANGE_FD, sizeof *supervisor->exchange) &&
            make_file(LATPUT_MESSAGES_FD, MESSAGES_BYTES) &&
            (supervisor->exchange = latput_exchange_map())) ||
           latput_fail(error, "cannot make shared memory: %s", strerror(errno));
}

static _Noreturn void become_worker(const struct latput_supervisor *supervisor)
{
    struct latput_exchange *exchange = supervisor->exchange;
    const char *program = supervisor->jobs->jobs[exchange->first_job + exchange->current].program;
    struct latput_job_slot *slot = &exchange->slots[exchange->current];
    sigset_t signals = awaited_signals();
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

    /* A group of its own, so that whatever the code under test starts can be ended with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    dup2(slot->request.step == LATPUT_SAMPLE ? nowhere : LATPUT_MESSAGES_FD, STDERR_FILENO);
    /* A new image moves the stack, the heap and the libraries, as a rerun would. A bare board or
     * an emulator may have no way to start one; there the fork has to do. */
    execv(program ? program : "/proc/self/exe",
          (char *[]){"latput-runner", LATPUT_WORKER_OPTION, NULL});
    if (!program)
        latput_work(supervisor->jobs, exchange);
    latput_fail(&slot->reply.error, "cannot start its program: %s", strerror(errno));
    slot->reply.status = LATPUT_FAILED;
    _exit(1);
}

/* What the code under test has written to standard error. False if only its start was kept. */
static bool read_messages(char text[MESSAGES_BYTES + 1])
{
    off_t length = lseek(LATPUT_MESSAGES_FD, 0, SEEK_CUR);
    ssize_t count =
        length > 0 ? pread(LATPUT_MESSAGES_FD, text, latput_min(length, MESSAGES_BYTES), 0) : 0;

    while (count > 0 && text[count - 1] == '\n')
        count--;
    text[count > 0 ? count : 0] = '\0';
    return length < MESSAGES_BYTES;
}

/* In the words of libstdc++, libc++ or Rust, on one line. */
static bool add_exception(const char *messages, struct latput_error *error)
{
    static const char *const starts[][2] = {{"after throwing an instance of ", "threw "},
                                            {"uncaught exception of type ", "threw "},
                                            {"panicked at ", "panicked at "}};
    static const char *const ends[] = {"\nnote: ",    "\nstack backtrace", "\nterminate called",
                                       "\nlibc++abi", "\nthread '",        "\n\n"};
    char text[160];

    for (size_t i = 0; i < LATPUT_COUNT(starts); i++) {
        const char *start = strstr(messages, starts[i][0]);
        if (!start)
            continue;
        snprintf(text, sizeof text, "%s", start + strlen(starts[i][0]));
        for (size_t j = 0; j < LATPUT_COUNT(ends); j++)
            if (strstr(text, ends[j]))
                *strstr(text, ends[j]) = '\0';
        latput_append(error->text, sizeof error->text, "%s", starts[i][1]);
        char *rest = text;
        for (const char *word, *gap = ""; (word = strtok_r(rest, " \n", &rest)); gap = " ")
            latput_append(error->text, sizeof error->text, "%s%s", gap, word);
        return true;
    }
    return false;
}

/* What it last said, such as a failed assertion. */
static void add_last_message(const char *messages, struct latput_error *error)
{
    const char *line = strrchr(messages, '\n');

    if (*messages)
        latput_append(error->text, sizeof error->text, " after printing \"%.160s\"",
                      line ? line + 1 : messages);
}

/* The code under test may have written over the record, as over any memory. */
static bool is_sound(const struct latput_crash *crash, int number)
{
    return crash->signal == number && (unsigned)crash->cause <= LATPUT_CRASH_WILD_JUMP &&
           crash->byte_count <= sizeof crash->bytes && !crash->object[sizeof crash->object - 1];
}

static void add_crash(const struct latput_supervisor *supervisor, struct latput_reply *reply)
{
    const struct latput_crash *recorded = &supervisor->exchange->shared.activity.crash;
    struct latput_crash *crash = &reply->crash;

    *crash = is_sound(recorded, reply->signal) ? *recorded : (struct latput_crash){reply->signal};
    latput_crash_describe(crash, &reply->error);
}

/* Only after the error's text is written, as that is no place for a temporary name. */
static void name_crashed_program(const struct latput_supervisor *supervisor)
{
    struct latput_exchange *exchange = supervisor->exchange;
    const char *program = supervisor->jobs->jobs[exchange->first_job + exchange->current].program;
    struct latput_crash *crash = &exchange->slots[exchange->current].reply.crash;

    if (crash->has_object && !*crash->object && program)
        snprintf(crash->object, sizeof crash->object, "%s", program);
}

struct ending {
    enum { ENDED, TIMED_OUT, INTERRUPTED } how;
    int status;
};

static void record_death(const struct latput_supervisor *supervisor, struct ending ending)
{
    static const char *const culprits[] = {[LATPUT_LOADING] = "while loading, the program ",
                                           [LATPUT_OWN_WORK] = "between two calls, the program ",
                                           [LATPUT_IN_INIT] = "--init ",
                                           [LATPUT_IN_RESET] = "--reset ",
                                           [LATPUT_IN_EXPRESSION] =
                                               "the expression for an argument ",
                                           [LATPUT_IN_AFTER] = "--after ",
                                           [LATPUT_IN_CALL] = "",
                                           [LATPUT_IN_BASELINE] = ""};
    const struct latput_measurement *member =
        &supervisor->set.members[supervisor->exchange->current];
    const struct latput_activity *activity = &supervisor->exchange->shared.activity;
    const char *culprit = culprits[activity->phase % LATPUT_COUNT(culprits)];
    struct latput_reply *reply = &member->slot->reply;

    reply->status = LATPUT_FAILED;
    reply->has_died = true;
    reply->signal = ending.how == ENDED && WIFSIGNALED(ending.status) ? WTERMSIG(ending.status) : 0;
    reply->failed_trial = activity->trial;
    reply->blames_baseline =
        activity->phase == LATPUT_IN_BASELINE && member->slot->request.has_baseline;
    latput_fail(&reply->error, "%s", culprit);
    char messages[MESSAGES_BYTES + 1];
    const bool is_whole = read_messages(messages),
               has_thrown = reply->signal && add_exception(messages, &reply->error);
    if (ending.how == TIMED_OUT)
        latput_append(reply->error.text, sizeof reply->error.text,
                      "timed out: no return within %g s (--timeout)",
                      supervisor->jobs->settings.timeout_seconds);
    else if (reply->signal && !has_thrown)
        add_crash(supervisor, reply);
    else if (!reply->signal)
        latput_append(reply->error.text, sizeof reply->error.text,
                      "exited with status %d instead of returning", WEXITSTATUS(ending.status));
    if (is_whole && !has_thrown)
        add_last_message(messages, &reply->error);
    if (member->experiment->explain_death)
        member->experiment->explain_death(member->parameters, activity, reply);
}

static struct ending watch(const struct latput_supervisor *supervisor, pid_t worker)
{
    const struct latput_activity *activity = &supervisor->exchange->shared.activity;
    const sigset_t signals = awaited_signals();
    const struct timespec tick = {.tv_nsec = 20000000};
    struct ending ending = {TIMED_OUT};
    uint64_t progress = activity->progress;

    /* Counting ticks, not reading a clock, leaves out time for which we were stopped ourselves. */
    for (double idle_seconds = 0;
         idle_seconds < fmin(supervisor->jobs->settings.timeout_seconds,
                             activity->trial ? activity->trial_seconds : INFINITY);) {
        siginfo_t ended = {0};
        int number = sigtimedwait(&signals, NULL, &tick);
        if (number > 0 && number != SIGCHLD) {
            ending.how = INTERRUPTED;
            break;
        }
        if (waitid(P_PID, worker, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid) {
            ending.how = ENDED;
            break;
        }
        if (supervisor->progress_fd >= 0 && activity->share_done > 0)
            dprintf(supervisor->progress_fd, "%zu %.0f check\n",
                    supervisor->exchange->first_job + supervisor->exchange->current,
                    floor(100 * activity->share_done));
        bool is_idle = progress == activity->progress && activity->phase != LATPUT_OWN_WORK;
        idle_seconds = is_idle ? idle_seconds + (double)tick.tv_nsec / 1e9 : 0;
        progress = activity->progress;
    }
    kill(-worker, SIGKILL);
    kill(worker, SIGKILL);
    waitpid(worker, &ending.status, 0);
    return ending;
}

static bool is_waiting(const struct latput_job_slot *slot)
{
    return slot->request.is_due && slot->reply.status == LATPUT_PENDING;
}

/* One worker for COUNT members from FIRST on. It may die before it has served them all. */
static bool run_worker(const struct latput_supervisor *supervisor, size_t first, size_t count)
{
    struct latput_exchange *exchange = supervisor->exchange;
    struct latput_shared *shared = &exchange->shared;
    struct latput_reply *reply = &exchange->slots[first].reply;
    const double start = latput_seconds();

    exchange->first = exchange->current = first;
    exchange->count = count;
    shared->activity.phase = LATPUT_LOADING;
    shared->activity.row_is_known = false;
    shared->activity.trial = 0;
    shared->activity.share_done = 0;
    shared->activity.crash.signal = 0;
    shared->base.place.is_unpinned = exchange->slots[first].request.is_unpinned;
    lseek(LATPUT_MESSAGES_FD, 0, SEEK_SET);
    bool is_pinned = latput_place_pin(&shared->base.place, &reply->error);
    pid_t worker = is_pinned ? fork() : -1;
    if (worker == 0)
        become_worker(supervisor);
    if (worker < 0) {
        if (is_pinned)
            latput_fail(&reply->error, "cannot start a process: %s", strerror(errno));
        reply->status = LATPUT_FAILED;
        return true;
    }
    struct ending ending = watch(supervisor, worker);
    if (ending.how != INTERRUPTED && is_waiting(&exchange->slots[exchange->current]))
        record_death(supervisor, ending);
    name_crashed_program(supervisor);
    /* The first member bears the process's own time. */
    reply->seconds = latput_seconds() - start;
    for (size_t i = first + 1; i < first + count; i++)
        reply->seconds -= exchange->slots[i].request.is_due ? exchange->slots[i].reply.seconds : 0;
    return ending.how != INTERRUPTED;
}

bool latput_supervise(struct latput_measurement_set *set, size_t first)
{
    const struct latput_supervisor *supervisor = (struct latput_supervisor *)set;
    const struct latput_exchange *exchange = supervisor->exchange;

    if (supervisor->progress_fd >= 0) {
        double done = set->done * (double)set->count;
        dprintf(supervisor->progress_fd, "%zu %.0f\n", exchange->first_job + (size_t)done,
                100 * (done - floor(done)));
    }
    for (size_t i = 0; i < set->count; i++) {
        size_t number = (first + i) % set->count;
        if (is_waiting(&exchange->slots[number]) &&
            !run_worker(supervisor, number, latput_is_comparison(set) ? 1 : set->count - number))
            return false;
    }
    return true;
}
