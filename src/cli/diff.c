#include "report/diff.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/destination.h"
#include "report/load.h"
#include "report/writers.h"

#include <math.h>

static const char summary[] =
    "Shows what changed between two result files, or two of glibc's bench.out, as text, json,\n"
    "markdown or html. With --fail-above, the exit status is 1 for a slowdown that the intervals\n"
    "support, and 2 if results are missing, failed or too uncertain to judge.";

static const char examples[] = "Examples:\n"
                               "  latput diff old.json new.json\n"
                               "  latput diff old.json new.json --fail-above 3%\n"
                               "  latput diff bench.out.old bench.out --noise 10%\n";

typedef struct {
    struct output output;
    char **paths;
    char *fail_above, *noise;
    gboolean show_all, allow_incomplete;
} Request;

static void request_clear(Request *request)
{
    output_clear(&request->output);
    g_strfreev(request->paths);
    g_free(request->fail_above);
    g_free(request->noise);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static gboolean parse(Request *request, int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    const GOptionEntry options[] = {
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &request->fail_above,
         "Fail on a slowdown of more than this", "PERCENT"},
        {"noise", 0, 0, G_OPTION_ARG_STRING, &request->noise,
         "Allowance for noise between runs (1%; 5% for bench.out)", "PERCENT"},
        {"allow-incomplete", 0, 0, G_OPTION_ARG_NONE, &request->allow_incomplete,
         "Only warn of results that the gate cannot judge", NULL},
        {"all", 0, 0, G_OPTION_ARG_NONE, &request->show_all, "List unchanged figures, however many",
         NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->paths, NULL,
         "OLD.json NEW.json"},
        {0},
    };

    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, options, NULL);
    output_add_options(&request->output, context);
    if (!g_option_context_parse(context, &argc, &argv, error) ||
        !output_check(&request->output, error))
        return FALSE;
    enum format format = output_format(&request->output);
    if (format == FORMAT_CSV || format >= FORMAT_GLIBC)
        return bad_input(error, "diff writes text, json, markdown or html, not %s",
                         format_names[format]);
    if (!request->paths || g_strv_length(request->paths) != 2)
        return bad_input(error, "diff needs two result files: OLD.json NEW.json");
    return TRUE;
}

static Run *load(const char *path, GError **error)
{
    g_autofree char *text = text_read_file(path, error);
    return text ? load_run(path, text, error) : NULL;
}

static gboolean write_diff(const Request *request, const Diff *diff, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    enum format format = output_format(&request->output);
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) document = diff_to_json(diff);
        write_json(text, document);
    } else {
        g_autoptr(Page) page = diff_layout(diff, format == FORMAT_HTML, request->show_all);
        render_page(text, page, format, destination_takes_colour(request->output.path));
    }
    return destination_write(request->output.path, text, NULL, error);
}

static gboolean pass_gate(const Request *request, const Diff *diff, GError **error)
{
    if (diff->gate == GATE_TRIPPED)
        return failure(error, "%s", diff_describe_gate(diff));
    if (diff->gate == GATE_INCOMPLETE && (!request->allow_incomplete || diff->changes->len == 0))
        return bad_input(error, "%s%s", diff_describe_gate(diff),
                         diff->changes->len ? " (--allow-incomplete makes this a warning)" : "");
    if (diff->gate == GATE_INCOMPLETE ||
        (diff->gate == GATE_PASSED && (diff->unconverged || diff->borderline)))
        g_printerr("latput: warning: %s\n", diff_describe_gate(diff));
    return TRUE;
}

static gboolean compare_files(const Request *request, GError **error)
{
    struct diff_options options = {NAN, NAN};
    if ((request->fail_above &&
         !text_to_fraction("--fail-above", request->fail_above, &options.fail_above, error)) ||
        (request->noise && !text_to_fraction("--noise", request->noise, &options.noise, error)))
        return FALSE;

    g_autoptr(Run) before = load(request->paths[0], error);
    g_autoptr(Run) after = before ? load(request->paths[1], error) : NULL;
    g_autoptr(Diff) diff = after ? diff_new(before, after, options, error) : NULL;
    return diff && write_diff(request, diff, error) && pass_gate(request, diff, error);
}

enum status command_diff(int argc, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    return parse(&request, argc, argv, error) && compare_files(&request, error) ? STATUS_OK
                                                                                : status_of(*error);
}
