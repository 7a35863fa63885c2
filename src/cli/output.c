#include "cli/output.h"

#include "base/error.h"
#include "report/destination.h"
#include "report/layout.h"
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
        {"format", 0, 0, G_OPTION_ARG_STRING, &output->format, "text or json", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output->path, "Write to FILE", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, options, NULL);
}

gboolean output_check(const struct output *output, GError **error)
{
    return destination_check(output->path, error);
}

gboolean output_write(const struct output *output, json_t *document, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) runs = runs_new();
    if (!load_document(runs, NULL, document, error))
        return FALSE;
    g_autoptr(Grid) grid = grid_new(runs);
    g_autoptr(Page) page = layout_report(grid, false);
    if (g_strcmp0(output->format, "json") == 0)
        write_json(text, document);
    else
        write_text(text, page, destination_takes_colour(output->path));
    return destination_write(output->path, text, error);
}
