#include "base/spawn.h"

#include "base/error.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 8 };

static volatile sig_atomic_t interrupt;
static volatile sig_atomic_t running[MOST_AT_ONCE];

static void on_interrupt(int number)
{
    int saved = errno;
    interrupt = number;
    for (int i = 0; i < MOST_AT_ONCE; i++)
        if (running[i])
            kill(-running[i], SIGTERM);
    errno = saved;
}

void spawn_catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;

    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        /* Under nohup, stay deaf. */
        if (sigaction(numbers[i], NULL, &before) == 0 &&
            (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN))
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_interrupt}, NULL);
}

int spawn_interrupt(void)
{
    return interrupt;
}

Step *step_new(void)
{
    Step *step = g_new0(Step, 1);
    step->argv = g_ptr_array_new_with_free_func(g_free);
    return step;
}

void step_free(gpointer any)
{
    Step *step = any;
    g_ptr_array_unref(step->argv);
    g_free(step->output);
    g_free(step);
}

void step_add(Step *step, const char *argument, ...)
{
    va_list more;
    va_start(more, argument);
    for (; argument; argument = va_arg(more, const char *))
        g_ptr_array_add(step->argv, g_strdup(argument));
    va_end(more);
}

void step_add_all(Step *step, const char *prefix, char **arguments)
{
    for (; arguments && *arguments; arguments++)
        g_ptr_array_add(step->argv, g_strconcat(prefix, *arguments, NULL));
}

void step_remove(Step *step, const char *pattern)
{
    for (guint i = step->argv->len; i-- > 1;)
        if (g_regex_match_simple(pattern, step->argv->pdata[i], G_REGEX_RAW, 0))
            g_ptr_array_remove_index(step->argv, i);
}

/* Its messages are in English, since we read them, and FOLDER is for its temporary files. */
static char **environment_for(const Step *step, const char *folder)
{
    char **environment = g_environ_setenv(g_get_environ(), "TMPDIR", folder, TRUE);
    const char *inherited = g_getenv("LD_LIBRARY_PATH");

    if (step->library_path) {
        g_autofree char *path =
            g_strjoin(":", step->library_path, inherited && *inherited ? inherited : NULL, NULL);
        environment = g_environ_setenv(environment, "LD_LIBRARY_PATH", path, TRUE);
    }
    for (const char *const *variable = step->variables; variable && *variable; variable++) {
        g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
        environment = parts[1] ? g_environ_setenv(environment, parts[0], parts[1], TRUE)
                               : g_environ_unsetenv(environment, parts[0]);
    }
    return g_environ_setenv(environment, "LC_ALL", "C", TRUE);
}

static gboolean open_capture(int *fd, GError **error)
{
    *fd = memfd_create("output", MFD_CLOEXEC);
    return *fd >= 0 || failure(error, "cannot keep a program's output: %s", g_strerror(errno));
}

static char *close_capture(int fd)
{
    struct stat file;
    size_t size = fstat(fd, &file) == 0 ? file.st_size : 0;
    g_autofree char *bytes = g_malloc(size + 1);
    ssize_t length = pread(fd, bytes, size, 0);

    close(fd);
    return g_strchomp(g_utf8_make_valid(bytes, MAX(length, 0)));
}

/* The program gets a process group of its own, which an interrupt can end as a whole. STDOUT_FD
 * and LINES_FD may be -1. */
static gboolean start(Step *step, int slot, const char *folder, int stdout_fd, int lines_fd,
                      GError **error)
{
    g_auto(GStrv) environment = environment_for(step, folder);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;

    if (!open_capture(&step->output_fd, error))
        return FALSE;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, stdout_fd >= 0 ? stdout_fd : step->output_fd,
                                     STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, step->output_fd, STDERR_FILENO);
    if (lines_fd >= 0)
        posix_spawn_file_actions_adddup2(&actions, lines_fd, 3);

    if (step->working_folder)
        posix_spawn_file_actions_addchdir_np(&actions, step->working_folder);

    g_ptr_array_add(step->argv, NULL);
    char **argv = (char **)step->argv->pdata;
    int code = posix_spawnp(&step->process, argv[0], &actions, &attributes, argv, environment);
    g_ptr_array_remove_index(step->argv, step->argv->len - 1);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (code != 0) {
        close(step->output_fd);
        return bad_input(error, "cannot run '%s': %s", argv[0],
                         code == ENOENT ? "it is not installed, or not in PATH" : g_strerror(code));
    }
    running[slot] = step->process;
    if (interrupt)
        on_interrupt(interrupt);
    return TRUE;
}

static void collect(Step *step, int slot, int status)
{
    running[slot] = 0;
    kill(-step->process, SIGKILL);
    step->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    step->output = close_capture(step->output_fd);
}

static int usable_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? MIN(CPU_COUNT(&allowed), MOST_AT_ONCE)
               : 1;
}

gboolean steps_run(Step **steps, guint count, const char *folder, GError **error)
{
    Step *active[MOST_AT_ONCE] = {NULL};
    gboolean started = TRUE;
    Progress progress = progress_start(count);
    guint next = 0;

    for (int slots = usable_cpus(), busy = 0;;) {
        for (int slot = 0; slot < slots && started && !interrupt && next < count; slot++)
            if (!active[slot] && (started = start(steps[next], slot, folder, -1, -1, error))) {
                active[slot] = steps[next++];
                busy++;
            }
        if (busy == 0)
            break;
        progress_show(&progress, next - busy, "building");
        int status;
        GPid ended = wait(&status);
        if (ended < 0 && errno != EINTR)
            return started && failure(error, "cannot wait for a program: %s", g_strerror(errno));
        for (int slot = 0; slot < slots; slot++)
            if (active[slot] && active[slot]->process == ended) {
                collect(g_steal_pointer(&active[slot]), slot, status);
                busy--;
            }
    }
    progress_clear(&progress);
    return started && (!interrupt || failure(error, "interrupted"));
}

/* Takes FD. */
static void read_lines(int fd, line_handler *on_line, void *context)
{
    FILE *stream = fdopen(fd, "r");
    char line[128];

    while (stream && !feof(stream)) {
        clearerr(stream);
        if (fgets(line, sizeof line, stream))
            on_line(line, context);
        else if (errno != EINTR)
            break;
    }
    stream ? fclose(stream) : close(fd);
}

char *step_capture(Step *step, const char *folder, line_handler *on_line, void *context,
                   int *exit_status, GError **error)
{
    int stdout_fd, ends[2] = {-1, -1}, status = 0;

    if (!open_capture(&stdout_fd, error))
        return NULL;
    /* Without a pipe there is only no progress to show. */
    gboolean has_pipe = on_line && pipe2(ends, O_CLOEXEC) == 0;
    gboolean started = start(step, 0, folder, stdout_fd, ends[1], error);
    if (has_pipe) {
        close(ends[1]);
        read_lines(ends[0], on_line, context);
    }
    while (started && waitpid(step->process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (started)
        collect(step, 0, status);
    *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    g_autofree char *text = close_capture(stdout_fd);
    return started ? g_steal_pointer(&text) : NULL;
}
