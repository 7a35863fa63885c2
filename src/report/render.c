#include "report/render.h"

#include "report/layout.h"
#include "report/writers.h"

const char *const format_names[] = {
    "text", "json", "csv", "markdown", "html", "glibc", "google-benchmark", NULL};

bool format_from_name(const char *name, enum format *format)
{
    for (*format = 0; format_names[*format]; ++*format)
        if (g_ascii_strcasecmp(name, format_names[*format]) == 0)
            return true;
    return false;
}

enum format format_from_ending(const char *path)
{
    static const struct {
        const char *ending;
        enum format format;
    } endings[] = {{".json", FORMAT_JSON},         {".csv", FORMAT_CSV},   {".md", FORMAT_MARKDOWN},
                   {".markdown", FORMAT_MARKDOWN}, {".html", FORMAT_HTML}, {".htm", FORMAT_HTML}};
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(ending, endings[i].ending) == 0)
            return endings[i].format;
    return FORMAT_TEXT;
}

void render_page(GString *out, const Page *page, enum format format, bool colour)
{
    if (format == FORMAT_HTML)
        write_html(out, page);
    else if (format == FORMAT_MARKDOWN)
        write_markdown(out, page);
    else
        write_text(out, page, colour);
}

gboolean render_runs(GString *out, const GPtrArray *runs, enum format format, bool colour,
                     GError **error)
{
    g_autoptr(Grid) grid = grid_new(runs);
    if (format == FORMAT_GLIBC)
        return write_glibc(out, grid, error);
    if (format == FORMAT_GOOGLE_BENCHMARK)
        return write_google_benchmark(out, grid, error);
    if (format == FORMAT_CSV) {
        write_csv(out, grid);
    } else {
        g_autoptr(Page) page = layout_report(grid, format == FORMAT_HTML);
        render_page(out, page, format, colour);
    }
    return TRUE;
}
