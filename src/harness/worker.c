#include "harness/worker.h"

#include "base/error.h"
#include "harness/quote.h"

#include <sys/statvfs.h>

Worker *worker_new(const char *name)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){g_strdup(name), .arguments = g_ptr_array_new_with_free_func(g_free),
                       .symbols = json_object(), .files = json_object(), .resolved = json_object()};
    return worker;
}

void worker_free(gpointer any)
{
    Worker *worker = any;
    g_free(worker->name);
    g_clear_error(&worker->error);
    g_ptr_array_unref(worker->arguments);
    json_decref(worker->symbols);
    json_decref(worker->files);
    json_decref(worker->resolved);
    g_free(worker->program);
    g_free(worker);
}

void worker_link_with(Worker *worker, const char *argument)
{
    if (!g_ptr_array_find_with_equal_func(worker->arguments, argument, g_str_equal, NULL))
        g_ptr_array_add(worker->arguments, g_strdup(argument));
}

Step *worker_link_step(const Worker *worker, const Toolchain *tools, char **runtime,
                       gboolean is_static)
{
    const ToolchainOptions *options = toolchain_options(tools);
    Step *step = toolchain_compiler_with_flags(tools);
    const char *name;
    json_t *symbol;

    /* Not position-independent, so that any object links. The user's code may have a main. */
    step_add(step, is_static ? "-static" : "-no-pie", "-s", "-Wl,--wrap=main,-z,noexecstack", "-o",
             worker->program, NULL);
    json_object_foreach (worker->symbols, name, symbol)
        step_add_all(step, "-Wl,-y,", (char *[]){(char *)json_string_value(symbol), NULL});
    for (guint i = 0; i < worker->arguments->len; i++)
        step_add(step, worker->arguments->pdata[i], NULL);
    for (char **folder = options->library_folders; folder && *folder; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        step_add(step, "-L", absolute, "-Xlinker", "-rpath", "-Xlinker", absolute, NULL);
    }
    step_add_all(step, "-l", options->libraries);
    step_add_all(step, "", runtime);
    step_add(step, "-lm", NULL);
    return step;
}

static char *first_capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The linker's words, less its tracing, with users' files in place of our objects. */
static char *retell(const Worker *worker, const char *output)
{
    GString *text = g_string_new(output);
    const char *object;
    json_t *file;

    json_object_foreach (worker->files, object, file)
        g_string_replace(text, object, json_string_value(file), 0);
    return g_string_free(text, FALSE);
}

static void explain_link_failure(Worker *worker, const Toolchain *tools, const char *output)
{
    g_autofree char *missing =
        first_capture("undefined (?:reference to [`']|symbol: )([^'\\s]+)", output);
    g_autoptr(GRegex) noise = g_regex_new(
        "^(.*: (definition of|reference to) \\S+|collect2:.*|.*linker command failed.*)$\\n?",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(noise, output, -1, 0, "", 0, NULL);
    g_autoptr(GString) files = g_string_new(NULL);
    const char *key;
    json_t *value;

    json_object_foreach (worker->files, key, value)
        g_string_append_printf(files, "%s or ", json_string_value(value));
    json_object_foreach (worker->symbols, key, value)
        if (g_strcmp0(missing, json_string_value(value)) == 0) {
            bad_input(&worker->error,
                      "no global symbol '%s' in %sthe libraries; name the file or the "
                      "-l library that defines it, and see that it is .globl and not static",
                      missing, files->str);
            return;
        }
    g_string_assign(files, g_strchomp(rest));
    g_string_replace(files, toolchain_folder(tools), "", 0);
    if (missing)
        bad_input(&worker->error,
                  "the symbol '%s' is used but not defined; name the file or the -l "
                  "library that defines it\n%.600s",
                  missing, files->str);
    else
        bad_input(&worker->error, "linking failed: %.1000s", files->str);
}

void worker_note_link(Worker *worker, const Toolchain *tools, const Step *step)
{
    g_autofree char *output = retell(worker, step->output);
    const char *name;
    json_t *symbol;

    if (!step->succeeded) {
        explain_link_failure(worker, tools, output);
        return;
    }
    json_object_foreach (worker->symbols, name, symbol) {
        g_autofree char *pattern =
            g_strdup_printf("^(?:\\S*ld\\S*: )?(.*): definition of %s$", json_string_value(symbol));
        g_autofree char *file = first_capture(pattern, output);
        if (file && !g_str_has_prefix(file, toolchain_folder(tools)))
            json_object_set_new(worker->resolved, name, quote_json_string(file));
    }
}

/* The worker itself knows only shared libraries, and some by a link in our folder. */
static void add_resolved(const Worker *worker, json_t *document)
{
    size_t index;
    json_t *result;

    json_array_foreach (json_object_get(document, "results"), index, result) {
        const char *loaded = json_string_value(json_object_get(result, "resolved"));
        json_t *file = loaded ? json_object_get(worker->files, loaded)
                              : json_object_get(worker->resolved,
                                                json_string_value(json_object_get(result, "name")));
        if (file)
            json_object_set(result, "resolved", file);
    }
}

json_t *worker_run(const Worker *worker, const Toolchain *tools, void (*on_line)(void *context),
                   void *context, int *status, GError **error)
{
    const char *folder = toolchain_folder(tools);
    g_autoptr(Step) step = step_new();
    struct statvfs mount;

    if (statvfs(folder, &mount) == 0 && mount.f_flag & ST_NOEXEC) {
        bad_input(
            error,
            "programs cannot run in %s, which is mounted noexec; set TMPDIR to another folder",
            g_get_tmp_dir());
        return NULL;
    }
    step_add(step, worker->program, "--fd3", NULL);
    g_autoptr(GString) text = step_read(step, folder, on_line, context, status, error);
    if (!text)
        return NULL;
    json_t *document = json_loadb(text->str, text->len, 0, NULL);
    const char *message = strstr(step->output, "latput: ");
    if (document)
        add_resolved(worker, document);
    else if (message)
        (*status == STATUS_BAD_INPUT ? bad_input : failure)(error, "%s",
                                                            message + strlen("latput: "));
    else
        failure(error, "the program for %s %s before it measured anything%s%.600s", worker->name,
                *status < 0 ? "was killed by a signal" : "ended", *step->output ? ": " : "",
                step->output);
    return document;
}
