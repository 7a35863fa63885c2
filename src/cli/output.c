#include "cli/output.h"

#include "base/error.h"
#include "base/outputs.h"
#include "report/destination.h"
#include "report/load.h"
#include "report/writers.h"

void output_clear(struct output *output)
{
    g_clear_pointer(&output->format, g_free);
    g_clear_pointer(&output->path, g_free);
}

void output_add_options(struct output *output, GOptionContext *context)
{
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &output->format,
         "text, json, csv, markdown, html, glibc or google-benchmark", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output->path,
         "Write to FILE; its ending is the default format", "FILE"},
        {0},
    };
    g_option_context_add_main_entries(context, options, NULL);
}

gboolean output_check(const struct output *output, GError **error)
{
    enum format format;
    if (output->format && !format_from_name(output->format, &format)) {
        g_autofree char *names = g_strjoinv(", ", (char **)format_names);
        return bad_input(error, "no format '%s'; --format takes one of %s", output->format, names);
    }
    return destination_check(output->path, error) &&
           outputs_declare("-o", g_strcmp0(output->path, "-") == 0 ? NULL : output->path, error);
}

enum format output_format(const struct output *output)
{
    enum format format;
    return output->format && format_from_name(output->format, &format)
               ? format
               : format_from_ending(output->path);
}

/* NULL for a complete run. */
static const char *why_incomplete(const Run *run)
{
    if (run->interrupted)
        return "the run was interrupted";
    if (!run_has_figures(run))
        return run_is(run, "info") ? NULL : "nothing was measured";
    for (size_t i = 0; i < run->result_count; i++)
        if (run->results[i].error)
            return "some results failed";
    return NULL;
}

gboolean output_write(const struct output *output, json_t *document, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) runs = runs_new();
    enum format format = output_format(output);

    if (!outputs_check_none_refused(error) || !load_document(runs, NULL, document, error))
        return FALSE;
    if (format == FORMAT_JSON)
        write_json(text, document);
    else if (!render_runs(text, runs, format, destination_takes_colour(output->path), error))
        return FALSE;

    /* Leaving the old file in place would let its figures pass for those of this run. */
    const char *incomplete = why_incomplete(runs->pdata[0]);
    g_autofree char *backup = NULL;
    if (!destination_write(output->path, text, incomplete ? &backup : NULL, error))
        return FALSE;
    if (backup)
        g_printerr("latput: %s; the old %s is kept as %s\n", incomplete, output->path, backup);
    return TRUE;
}
