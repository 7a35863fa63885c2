#include "build/launch.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

#include <sys/statvfs.h>

#define MESSAGE_START "latput: "

struct watch {
    GArray *jobs;
    Progress progress, checking;
    guint done;
};

static void on_progress(const char *line, void *context)
{
    struct watch *watch = context;
    char *rest;
    guint64 index = g_ascii_strtoull(line, &rest, 10), percent = g_ascii_strtoull(rest, &rest, 10);

    if (index >= watch->jobs->len || percent > 100)
        return;
    JobProgress *job = &g_array_index(watch->jobs, JobProgress, index);
    if (*rest == ' ') {
        if (watch->checking.total == 0 || percent < watch->checking.done)
            watch->checking = progress_start(100);
        progress_show(&watch->checking, percent,
                      text_format("checking %s on every input", job->name));
        return;
    }
    if (percent > job->percent) {
        watch->done += job->weight * (percent - job->percent);
        job->percent = percent;
    }
    progress_show(&watch->progress, watch->done, job->name);
}

json_t *launch_runner(Toolchain *tools, const char *runner, const char *job_file,
                      const char *library_path, GArray *jobs, int *exit_status, GError **error)
{
    const char *folder = tools->folder;
    gboolean is_watched = progress_is_visible();
    struct watch watch = {jobs, progress_start(0)};
    g_autoptr(Step) step = step_new();
    struct statvfs mount;

    if (statvfs(folder, &mount) == 0 && mount.f_flag & ST_NOEXEC) {
        bad_input(
            error,
            "programs cannot run in %s, which is mounted noexec; set TMPDIR to another folder",
            g_get_tmp_dir());
        return NULL;
    }
    for (guint i = 0; i < jobs->len; i++)
        watch.progress.total += 100 * g_array_index(jobs, JobProgress, i).weight;
    step_add(step, runner, job_file, is_watched ? "--progress" : NULL, NULL);
    step->library_path = library_path;
    g_autofree char *text =
        step_capture(step, folder, is_watched ? on_progress : NULL, &watch, exit_status, error);
    progress_clear(&watch.checking);
    progress_clear(&watch.progress);

    json_t *document = text ? json_loads(text, 0, NULL) : NULL;
    if (document || !text)
        return document;
    const char *message = strstr(step->output, MESSAGE_START);
    if (spawn_interrupt())
        failure(error, "interrupted");
    else if (message)
        (*exit_status == STATUS_BAD_INPUT ? bad_input : failure)(error, "%s",
                                                                 message + strlen(MESSAGE_START));
    else
        failure(error, "the runner %s before it had measured all%s%.600s",
                *exit_status < 0 ? "was killed by a signal" : "ended", *step->output ? ": " : "",
                step->output);
    return NULL;
}
