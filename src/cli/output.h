/* The options and the last step that all commands with results share: --format and -o. */
#pragma once

#include "report/render.h"

#include <glib.h>
#include <jansson.h>

struct output {
    char *format;
    char *path;
};

void output_clear(struct output *output);
typedef struct output Output;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Adds --format and -o to CONTEXT's main group. */
void output_add_options(struct output *output, GOptionContext *context);

/* Refuses a bad format or a path that cannot be written, before anything is measured, and
 * declares the output. */
gboolean output_check(const struct output *output, GError **error);

/* From --format, or else the ending of -o, or else text. Call output_check first. */
enum format output_format(const struct output *output);

/* Writes one result document. A file that it replaces is kept if the run is incomplete. */
gboolean output_write(const struct output *output, json_t *document, GError **error);
