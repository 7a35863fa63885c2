/* One writer per format. Each appends to OUT. */
#pragma once

#include "report/grid.h"
#include "report/page.h"

#include <jansson.h>

enum { TEXT_WIDTH = 100 };

void write_text(GString *out, const Page *page, bool colour);
void write_markdown(GString *out, const Page *page);
void write_html(GString *out, const Page *page);

/* A chart in plain characters, for text and Markdown. */
void write_chart(GString *out, const struct chart *chart);

void write_csv(GString *out, const Grid *grid);

/* Tells standard error of what the format has no room for. */
gboolean write_glibc(GString *out, const Grid *grid, GError **error);
gboolean write_google_benchmark(GString *out, const Grid *grid, GError **error);

/* A new document. Rounds its measurements, in place, to the digits that mean something. */
void write_json(GString *out, json_t *document);

/* Stored documents exactly as they are; several make a collection. Empties TEXTS as it goes. */
void write_json_texts(GString *out, GPtrArray *texts);
