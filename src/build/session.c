#include "build/session.h"

#include "base/text.h"
#include "build/crash.h"
#include "build/launch.h"
#include "build/runtime.h"
#include "build/undefined.h"

#include <glib/gstdio.h>

#define CONFIDENCE 0.95

json_t *session_new_document(const char *command)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%FT%TZ");

    return json_pack("{s:i, s:{s:s, s:s}, s:s, s:s}", "format", 1, "tool", "name", PACKAGE_NAME,
                     "version", PACKAGE_VERSION, "command", command, "date", date);
}

static void list_free(gpointer any)
{
    JobList *list = any;
    g_clear_error(&list->error);
    g_array_unref(list->jobs);
    g_array_unref(list->builds);
    g_free(list);
}

static void toolchain_free(gpointer tools)
{
    toolchain_close(tools);
    g_free(tools);
}

Session *session_new(const char *command, SessionOptions *options, GError **error)
{
    const struct latput_settings *settings = &options->settings;
    g_autoptr(Session) session = g_new(Session, 1);

    *session = (Session){options,
                         g_new(Toolchain, 1),
                         job_file_new(),
                         g_ptr_array_new_with_free_func(toolchain_free),
                         g_ptr_array_new_with_free_func(list_free),
                         g_ptr_array_new_with_free_func(program_free),
                         .document = session_new_document(command)};
    if (!toolchain_open(session->tools, &options->tools, options->emit != NULL, error))
        return NULL;
    if (!options->emit && !session->tools->is_native) {
        bad_input(error, "the compiler builds for %s, which cannot run here; add --emit PROGRAM",
                  session->tools->architecture);
        return NULL;
    }
    if (options->emit && g_file_test(options->emit, G_FILE_TEST_EXISTS) &&
        !g_file_test(options->emit, G_FILE_TEST_IS_REGULAR)) {
        bad_input(error, "--emit: %s is not a regular file", options->emit);
        return NULL;
    }
    if (options->label)
        json_object_set_new(session->document, "label", text_to_json(options->label));
    json_object_set_new(session->document, "settings",
                        json_pack("{s:f, s:f, s:f, s:I}", "precision", settings->precision,
                                  "confidence", CONFIDENCE, "max-time", settings->max_seconds,
                                  "seed", (json_int_t)settings->seed));
    for (char **folder = options->tools.library_folders; folder && *folder; folder++)
        session->library_path = session_extend_path(session->library_path, *folder);
    return g_steal_pointer(&session);
}

void session_free(Session *session)
{
    toolchain_free(session->tools);
    g_ptr_array_unref(session->other_tools);
    job_file_free(session->file);
    g_ptr_array_unref(session->lists);
    g_ptr_array_unref(session->programs);
    json_decref(session->document);
    g_free(session);
}

JobList *session_new_list(Session *session, const char *name, guint weight)
{
    JobList *list = g_new(JobList, 1);

    *list = (JobList){text_intern(name),
                      NULL,
                      g_array_new(FALSE, FALSE, sizeof(struct latput_job)),
                      g_array_new(FALSE, FALSE, sizeof(guint)),
                      NULL,
                      weight};
    g_ptr_array_add(session->lists, list);
    return list;
}

Program *session_new_program(Session *session)
{
    if (!session->options->emit || session->programs->len == 0)
        g_ptr_array_add(session->programs, program_new());
    return session->programs->pdata[session->programs->len - 1];
}

Toolchain *session_new_toolchain(Session *session, const ToolchainOptions *options, GError **error)
{
    Toolchain *tools = g_new(Toolchain, 1);

    g_ptr_array_add(session->other_tools, tools);
    if (!toolchain_open(tools, options, session->tools->is_static, error))
        return NULL;
    if (g_str_equal(tools->architecture, session->tools->architecture) &&
        tools->has_glibc == session->tools->has_glibc)
        return tools;
    bad_input(
        error,
        "rivals share a process, and so an architecture and a C library: choose those with --cc");
    return NULL;
}

const char *session_extend_path(const char *path, const char *folder)
{
    const char *absolute = text_absolute_path(folder);

    /* The runner must keep its own C library. */
    if (g_file_test(text_format("%s/libc.so.6", folder), G_FILE_TEST_EXISTS) ||
        g_file_test(text_format("%s/libm.so.6", folder), G_FILE_TEST_EXISTS))
        return path;
    return path ? text_format("%s:%s", path, absolute) : absolute;
}

/* An emitted program encodes names on the machine that it runs on. */
static void add_events(Session *session)
{
    char **names = session->options->events;
    size_t count = names ? g_strv_length(names) : 0;
    struct latput_event *events = job_file_reserve(session->file, count * sizeof *events);
    struct latput_error checked_before;

    for (size_t i = 0; i < count; i++) {
        gboolean is_generic = latput_event_generic(names[i], &events[i]);
        if (!is_generic && session->options->emit)
            session->options->settings.encoder =
                program_link(session_new_program(session), "latput_pfm_encode");
        else if (!is_generic)
            latput_pfm_encode(names[i], &events[i], &checked_before);
        g_strlcpy(events[i].name, names[i], sizeof events[i].name);
    }
    session->options->settings.events = events;
    session->options->settings.event_count = count;
}

static const GError *error_of(const JobList *list)
{
    return list->error || !list->program ? list->error : list->program->error;
}

/* Fails if more than TOLERATED lists have, with all their messages. */
static gboolean check_lists(const Session *session, guint tolerated, GError **error)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    enum status status = STATUS_FAILED;
    guint failed = 0;

    for (guint i = 0; i < session->lists->len; i++) {
        const GError *cause = error_of(session->lists->pdata[i]);
        if (!cause)
            continue;
        failed++;
        status = MAX(status, status_of(cause));
        if (!strstr(messages->str, cause->message))
            g_string_append_printf(messages, "%s%s", messages->len ? "\n" : "", cause->message);
    }
    return failed <= tolerated ||
           (status == STATUS_FAILED ? failure : bad_input)(error, "%s", messages->str);
}

static struct latput_job failed_job(JobFile *file, const char *name, const GError *cause)
{
    json_auto_t *head =
        json_pack("{s:o, s:s, s:{}}", "name", text_to_json(name), "variant", "", "parameters");
    g_autofree char *message = g_utf8_make_valid(cause->message, -1);
    struct latput_job job = job_file_job(file, "function", head, NULL);

    job.error = job_file_text(file, message);
    job.error_is_bad_input = status_of(cause) == STATUS_BAD_INPUT;
    return job;
}

static void append_jobs(const Session *session, const JobList *list, GArray *jobs, GArray *progress)
{
    const GError *cause = error_of(list);
    const gboolean has_program = list->program && !cause && !session->options->emit;

    for (guint i = 0; i < (cause ? 1 : list->jobs->len); i++) {
        struct latput_job job = cause ? failed_job(session->file, list->name, cause)
                                      : g_array_index(list->jobs, struct latput_job, i);
        const guint build =
            has_program && list->builds->len ? g_array_index(list->builds, guint, i) : 0;
        job.program =
            has_program ? job_file_text(session->file, program_path(list->program, build)) : NULL;
        g_array_append_val(jobs, job);
        if (progress)
            g_array_append_val(progress, ((JobProgress){list->name, cause ? 0 : list->weight}));
    }
}

static gboolean write_job_file(Session *session, const char *path, GArray *progress, GError **error)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct latput_job));
    json_t *build = toolchain_describe(session->tools);

    if (build)
        json_object_set_new(session->document, "build", build);
    session->options->settings.head = job_file_members(session->file, session->document);
    for (guint i = 0; i < session->lists->len; i++)
        append_jobs(session, session->lists->pdata[i], jobs, progress);
    return job_file_write(session->file, &session->options->settings, jobs, path, error);
}

/* Those that some job needs. An emitted program holds JOB_FILE, which is written here. */
static gboolean link_programs(Session *session, const char *job_file, GError **error)
{
    gboolean with_libpfm = session->options->settings.encoder != NULL;
    g_auto(GStrv) runtime = NULL;

    for (guint i = 0; i < session->lists->len; i++) {
        const JobList *list = session->lists->pdata[i];
        if (!list->program || list->program->step)
            continue;
        if (!runtime && !(runtime = runtime_link_arguments(session->tools, with_libpfm, error)))
            return FALSE;
        program_queue_link(list->program, session->tools, runtime, job_file);
    }
    if ((job_file && !write_job_file(session, job_file, NULL, error)) ||
        !toolchain_run(session->tools, error))
        return FALSE;
    for (guint i = 0; i < session->programs->len; i++) {
        Program *program = session->programs->pdata[i];
        if (job_file)
            g_ptr_array_set_size(program->sought, 0);
        if (program->step)
            program_note_link(program, session->tools, session->file);
        if (program->step && !program->error && !job_file)
            program_link_for_others(program, session->tools);
    }
    return TRUE;
}

static gboolean emit(Session *session, const char *job_file, GError **error)
{
    const char *path = session->options->emit;
    g_autofree char *program = NULL;
    gsize size;

    toolchain_identify(session->tools);
    return check_lists(session, 0, error) && toolchain_run(session->tools, error) &&
           link_programs(session, job_file, error) && check_lists(session, 0, error) &&
           g_file_get_contents(session_new_program(session)->step->product, &program, &size,
                               error) &&
           g_file_set_contents_full(path, program, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0777, error) &&
           (g_chmod(path, 0755) == 0 || bad_input(error, "cannot make %s executable", path));
}

/* The machine and its C library are described by the runner that starts the others. */
static const char *choose_runner(const Session *session, GError **error)
{
    for (guint i = 0; i < session->lists->len && !session->tools->shares_libc; i++) {
        const JobList *list = session->lists->pdata[i];
        if (!error_of(list))
            return list->program->step->product;
    }
    return runtime_unpack_runner(session->tools, error);
}

static gboolean measure(Session *session, const char *job_file, GError **error)
{
    g_autoptr(GArray) progress = g_array_new(FALSE, FALSE, sizeof(JobProgress));
    guint tolerated = session->lists->len - 1;
    int status;

    if (!link_programs(session, NULL, error) || !check_lists(session, tolerated, error) ||
        !write_job_file(session, job_file, progress, error))
        return FALSE;
    const char *runner = choose_runner(session, error);
    const gint64 start = g_get_monotonic_time();
    json_t *document = runner ? launch_runner(session->tools, runner, job_file,
                                              session->library_path, progress, &status, error)
                              : NULL;
    if (!document)
        return FALSE;
    session->measuring_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    crash_explain_all(document, session->tools->folder);
    undefined_explain(document);
    json_decref(session->document);
    session->document = document;
    session->status = status == STATUS_OK || status == STATUS_BAD_INPUT ? status : STATUS_FAILED;
    if (spawn_interrupt())
        json_object_set_new(document, "interrupted", json_true());
    return !spawn_interrupt() || json_array_size(json_object_get(document, "results")) > 0 ||
           failure(error, "interrupted");
}

gboolean session_run(Session *session, GError **error)
{
    if (session->has_run)
        return TRUE;
    session->has_run = TRUE;
    if (session->lists->len == 0)
        return failure(error, "there is nothing to measure");
    const char *job_file = toolchain_path(session->tools, "jobs");
    add_events(session);
    return (session->options->emit ? emit : measure)(session, job_file, error);
}
