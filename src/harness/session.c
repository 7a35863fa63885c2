#include "harness/session.h"

#include "base/assets.h"
#include "harness/diagnostics.h"
#include "harness/progress.h"
#include "harness/quote.h"
#include "harness/runtime.h"
#include "lib/counter/events.h"

#include <glib/gstdio.h>

struct session {
    const SessionOptions *options;
    Toolchain *tools;
    GPtrArray *workers;
    json_t *document;
    enum status status;
    gboolean has_run;
    Progress progress;
    guint lines, weight_before; /* of the running worker's output, and of the workers before it */
    const Worker *running;
};

json_t *session_new_document(const char *command)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%FT%TZ");

    return json_pack("{s:i, s:{s:s, s:s}, s:s, s:s}", "format", 1, "tool", "name", PACKAGE_NAME,
                     "version", PACKAGE_VERSION, "command", command, "date", date);
}

Session *session_new(const char *command, const SessionOptions *options, GError **error)
{
    g_autoptr(Session) session = g_new(Session, 1);

    *session =
        (Session){options, toolchain_new(&options->tools, error),
                  g_ptr_array_new_with_free_func(worker_free), session_new_document(command)};
    if (!session->tools)
        return NULL;
    if (!options->emit && !toolchain_is_native(session->tools)) {
        bad_input(error, "the compiler builds for %s, which cannot run here; add --emit PROGRAM",
                  toolchain_architecture(session->tools));
        return NULL;
    }
    if (options->emit && g_file_test(options->emit, G_FILE_TEST_EXISTS) &&
        !g_file_test(options->emit, G_FILE_TEST_IS_REGULAR)) {
        bad_input(error, "--emit: %s is not a regular file", options->emit);
        return NULL;
    }
    if (options->label)
        json_object_set_new(session->document, "label", quote_json_string(options->label));
    json_object_set_new(session->document, "settings",
                        json_pack("{s:f, s:f, s:f, s:I}", "precision", options->precision,
                                  "confidence", 0.95, "max-time", options->max_seconds, "seed",
                                  (json_int_t)options->seed));
    return g_steal_pointer(&session);
}

void session_free(Session *session)
{
    if (!session)
        return;
    toolchain_free(session->tools);
    g_ptr_array_unref(session->workers);
    json_decref(session->document);
    g_free(session);
}

Toolchain *session_toolchain(Session *session)
{
    return session->tools;
}

json_t *session_document(Session *session)
{
    return session->document;
}

enum status session_status(const Session *session)
{
    return session->status;
}

void session_queue(Session *session, Worker *worker)
{
    g_ptr_array_add(session->workers, worker);
}

static gboolean needs_libpfm(const SessionOptions *options)
{
    struct latput_event event;
    for (char **name = options->events; name && *name; name++)
        if (!latput_event_generic(*name, &event))
            return TRUE;
    return FALSE;
}

static void append_head(GString *source, Session *session)
{
    g_autofree char *flags = toolchain_flags_text(session->tools);
    json_auto_t *build = json_pack("{s:o}", "cflags", quote_json_string(flags));

    quote_json_members(source, session->document);
    g_string_append(source, "\",\\\"build\\\":{\\\"compiler\\\":\\\"\" LATPUT_COMPILER \"\\\",\" ");
    quote_json_members(source, build);
    g_string_append(source, "\"}\"");
}

GString *session_start_source(Session *session)
{
    const SessionOptions *options = session->options;
    GString *source = g_string_new(NULL);

    diagnostics_mark_ours(source);
    g_string_append(source, "#undef _GNU_SOURCE\n#define _GNU_SOURCE 1\n");
    g_string_append(source, asset_text("src/worker/program.h"));
    g_string_append(source, "static const struct latput_settings latput_settings = {");
    append_head(source, session);
    g_string_append_printf(
        source, ", %a, %a, %a, %a, %a, %" G_GINT64_FORMAT "u, %d, %d, %d, (const char *const[]){",
        options->precision, options->max_seconds, options->max_seconds_with_waits,
        options->timeout_seconds, options->tolerance_ulps, options->seed, options->cpu,
        options->counter, options->cold);
    for (char **name = options->events; name && *name; name++) {
        quote_c_string(source, *name);
        g_string_append(source, ", ");
    }
    g_string_append_printf(source, "0}, %s};\n", needs_libpfm(options) ? "latput_pfm_encode" : "0");
    return source;
}

Step *session_compile_step(Session *session, const GString *source, const char *object,
                           GError **error)
{
    g_autofree char *path = toolchain_path(session->tools, ".c");

    if (!toolchain_write(path, source->str, source->len, error))
        return NULL;
    /* Position-independent code takes a function's real address, not that of a PLT stub. */
    Step *step = toolchain_compiler_with_flags(session->tools);
    step_add(step, "-fPIE", "-fno-stack-protector", "-w", "-Wno-int-conversion",
             "-Wno-implicit-function-declaration", "-Wno-incompatible-pointer-types", "-iquote",
             ".", "-c", path, "-o", object, NULL);
    return step;
}

static gboolean link_workers(Session *session, GError **error)
{
    gboolean is_static = session->options->emit != NULL;
    g_auto(GStrv) runtime =
        runtime_link_arguments(session->tools, is_static, needs_libpfm(session->options), error);
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(step_free),
                         linked = g_ptr_array_new();

    for (guint i = 0; runtime && i < session->workers->len; i++) {
        Worker *worker = session->workers->pdata[i];
        if (worker->error)
            continue;
        worker->program = toolchain_path(session->tools, "-worker");
        g_ptr_array_add(steps, worker_link_step(worker, session->tools, runtime, is_static));
        g_ptr_array_add(linked, worker);
    }
    if (!runtime || !steps_run(steps, toolchain_folder(session->tools), error))
        return FALSE;
    for (guint i = 0; i < steps->len; i++)
        worker_note_link(linked->pdata[i], session->tools, steps->pdata[i]);
    return TRUE;
}

/* Fails if more than TOLERATED workers have, with all their messages. */
static gboolean check_workers(const Session *session, guint tolerated, GError **error)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    enum status status = STATUS_FAILED;
    guint failed = 0;

    for (guint i = 0; i < session->workers->len; i++) {
        const GError *cause = ((Worker *)session->workers->pdata[i])->error;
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

static gboolean emit(Session *session, GError **error)
{
    Worker *whole = session->workers->pdata[0];
    g_autofree char *program = NULL;
    gsize size;

    if (!check_workers(session, 0, error))
        return FALSE;
    /* Harnesses come first, each being its worker's first argument, since libraries serve only
     * what precedes them. */
    for (guint position = 1; session->workers->len > 1; position++) {
        Worker *part = session->workers->pdata[1];
        g_ptr_array_insert(whole->arguments, (int)position, g_strdup(part->arguments->pdata[0]));
        for (guint i = 1; i < part->arguments->len; i++)
            worker_link_with(whole, part->arguments->pdata[i]);
        json_object_update(whole->symbols, part->symbols);
        g_ptr_array_remove_index(session->workers, 1);
    }
    return link_workers(session, error) && check_workers(session, 0, error) &&
           g_file_get_contents(whole->program, &program, &size, error) &&
           g_file_set_contents_full(session->options->emit, program, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0777, error) &&
           (g_chmod(session->options->emit, 0755) == 0 ||
            bad_input(error, "cannot make %s executable", session->options->emit));
}

static void on_line(void *context)
{
    Session *session = context;
    const Worker *worker = session->running;
    guint results = MIN(session->lines, worker->job_count); /* the first line is none */

    session->lines++;
    progress_show(&session->progress, session->weight_before + results * worker->job_weight,
                  worker->name);
}

static void merge(Session *session, json_t *part)
{
    json_t *machine = json_object_get(session->document, "machine");

    json_array_extend(json_object_get(session->document, "results"),
                      json_object_get(part, "results"));
    if (machine && !json_object_get(machine, "call-floor-cycles"))
        json_object_update_missing(machine, json_object_get(part, "machine"));
    json_object_update_missing(session->document, part);
}

static void run_worker(Session *session, Worker *worker)
{
    int status = STATUS_OK;

    session->running = worker;
    session->lines = 0;
    json_auto_t *part = worker->error ? NULL
                                      : worker_run(worker, session->tools, on_line, session,
                                                   &status, &worker->error);
    session->weight_before += worker->job_count * worker->job_weight;
    if (part)
        merge(session, part);
    else if (!spawn_interrupt())
        json_array_append_new(json_object_get(session->document, "results"),
                              json_pack("{s:o, s:s, s:{}, s:n, s:n, s:o, s:f}", "name",
                                        quote_json_string(worker->name), "variant", "",
                                        "parameters", "latency", "reciprocal-throughput", "error",
                                        quote_json_string(worker->error->message),
                                        "measuring-seconds", 0.0));
    session->status = MAX(session->status, part ? (enum status)status : status_of(worker->error));
}

static gboolean measure(Session *session, GError **error)
{
    guint count = session->workers->len, weight = 0;

    if (!check_workers(session, count - 1, error) || !link_workers(session, error))
        return FALSE;
    json_object_set_new(session->document, "results", json_array());
    for (guint i = 0; i < count; i++) {
        const Worker *worker = session->workers->pdata[i];
        weight += worker->job_count * worker->job_weight;
    }
    session->progress = progress_start(weight);
    for (guint i = 0; i < count && !spawn_interrupt(); i++)
        run_worker(session, session->workers->pdata[i]);
    progress_clear(&session->progress);
    if (!spawn_interrupt())
        return check_workers(session, count - 1, error);
    json_object_set_new(session->document, "interrupted", json_true());
    return (json_array_size(json_object_get(session->document, "results")) > 0 &&
            json_object_get(session->document, "machine")) ||
           failure(error, "interrupted");
}

gboolean session_run(Session *session, GError **error)
{
    if (session->has_run)
        return TRUE;
    session->has_run = TRUE;
    if (session->workers->len == 0)
        return failure(error, "there is nothing to measure");
    return session->options->emit ? emit(session, error) : measure(session, error);
}
