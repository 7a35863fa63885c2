#include "report/destination.h"

#include "base/error.h"
#include "base/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The standard stream that PATH stands for, or -1. Reopening or replacing a file that the shell
 * opened for us would undo ">>". */
static int standard_stream(const char *path)
{
    struct stat named, opened;
    if (!path || g_str_equal(path, "-"))
        return STDOUT_FILENO;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (stat(path, &named) == 0 && fstat(stream, &opened) == 0 &&
            named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
            return stream;
    return -1;
}

static gboolean is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static gboolean cannot_write(const char *path, int cause, GError **error)
{
    return bad_input(error, "cannot write to %s: %s", path ? path : "standard output",
                     g_strerror(cause));
}

gboolean destination_check(const char *path, GError **error)
{
    if (standard_stream(path) >= 0)
        return TRUE;
    if (!*path)
        return bad_input(error, "-o needs a file name");
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return cannot_write(path, EISDIR, error);
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return cannot_write(path, errno, error);

    g_autofree char *file = outputs_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(file);
    return is_special(path) || access(folder, W_OK | X_OK) == 0 || cannot_write(path, errno, error);
}

/* These return 0 or an errno value. */

static int write_all(int descriptor, const GString *text)
{
    for (size_t done = 0; done < text->len;) {
        ssize_t count = write(descriptor, text->str + done, text->len - done);
        /* Another user of an inherited pipe may have made it non-blocking. */
        if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (count < 0 && errno != EINTR)
            return errno;
        done += MAX(count, 0);
    }
    return 0;
}

static int write_and_close(int descriptor, const GString *text, gboolean sync)
{
    if (descriptor < 0)
        return errno;
    int cause = write_all(descriptor, text);
    if (!cause && sync && fsync(descriptor) != 0 && errno != EINVAL)
        cause = errno;
    return close(descriptor) != 0 && !cause ? errno : cause;
}

static int back_up(const char *file, char **backup)
{
    struct stat taken;
    for (int number = 1; !*backup || lstat(*backup, &taken) == 0; number++) {
        g_free(*backup);
        *backup = g_strdup_printf("%s.~%d~", file, number);
    }
    return rename(file, *backup) == 0 ? 0 : errno;
}

/* The old file stays where it is until the new one is whole and on the disk. */
static int replace_file(const char *path, const GString *text, char **backup)
{
    g_autofree char *file = outputs_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *temporary = g_build_filename(folder, ".latput-XXXXXX", NULL);
    struct stat old = {0};
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);

    if (descriptor < 0)
        return errno;
    if (stat(file, &old) == 0)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    int cause = write_and_close(descriptor, text, old.st_size > 0);
    if (!cause && backup && old.st_size > 0)
        cause = back_up(file, backup);
    if (!cause && rename(temporary, file) != 0)
        cause = errno;
    if (cause)
        unlink(temporary);
    return cause;
}

gboolean destination_write(const char *path, const GString *text, char **backup, GError **error)
{
    int stream = standard_stream(path), cause;
    fflush(stdout);
    if (stream >= 0)
        cause = write_all(stream, text);
    else if (is_special(path))
        cause = write_and_close(open(path, O_WRONLY | O_CLOEXEC), text, FALSE);
    else
        cause = replace_file(path, text, backup);
    return !cause || cannot_write(path, cause, error);
}

gboolean destination_takes_colour(const char *path)
{
    const char *no_colour = g_getenv("NO_COLOR");
    int stream = standard_stream(path);
    return stream >= 0 && isatty(stream) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
