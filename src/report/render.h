/* The output formats. */
#pragma once

#include "report/page.h"

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_GLIBC,
    FORMAT_GOOGLE_BENCHMARK
};

/* By format, and NULL-terminated. */
extern const char *const format_names[];

/* Whether NAME is a format's name. */
bool format_from_name(const char *name, enum format *format);
enum format format_from_ending(const char *path);

/* As text, Markdown or HTML. */
void render_page(GString *out, const Page *page, enum format format, bool colour);

/* In any format but JSON, which is written from the documents themselves. */
gboolean render_runs(GString *out, const GPtrArray *runs, enum format format, bool colour,
                     GError **error);
