#include "cli/commands.h"
#include "cli/output.h"
#include "report/destination.h"
#include "report/load.h"
#include "report/writers.h"

static const char summary[] =
    "Shows stored results. Several files give one column per CPU, or per library or label.";

static const char examples[] = "Examples:\n"
                               "  latput report results.json\n"
                               "  latput report zen3.json icelake.json -o tables.html\n"
                               "  latput report fleet/*.json --format csv\n";

static gboolean report(char **paths, const struct output *output, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    enum format format = output_format(output);

    if (!paths)
        return bad_input(error, "report needs a result file, as written by --format json");
    if (!load_files(runs, paths, format == FORMAT_JSON ? texts : NULL, error))
        return FALSE;
    if (format == FORMAT_JSON)
        write_json_texts(text, texts);
    else if (!render_runs(text, runs, format, destination_takes_colour(output->path), error))
        return FALSE;
    return destination_write(output->path, text, NULL, error);
}

enum status command_report(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(Output) output = {0};
    g_auto(GStrv) paths = NULL;
    const GOptionEntry options[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "RESULT.json..."},
        {0},
    };

    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, options, NULL);
    output_add_options(&output, context);
    if (!g_option_context_parse(context, &argc, &argv, error) || !output_check(&output, error) ||
        !report(paths, &output, error))
        return status_of(*error);
    return STATUS_OK;
}
