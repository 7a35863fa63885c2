/* One measuring command: the workers that it builds, and the document that they fill. */
#pragma once

#include "harness/toolchain.h"

#include <jansson.h>

typedef struct {
    double precision;
    double max_seconds; /* for each result */
    double timeout_seconds;
    gint64 seed;
    int cpu; /* -1: any allowed CPU */
    int counter; /* enum latput_counter */
    char **events;
    char *emit; /* write a static program here instead of measuring */
    char *label;
    ToolchainOptions tools;
} SessionOptions;

typedef struct session Session;

Session *session_new(const char *command, const SessionOptions *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

Toolchain *session_toolchain(Session *session);

/* Measures all that is queued, or emits it. */
gboolean session_run(Session *session, GError **error);

/* The result document, which the session owns. */
json_t *session_document(Session *session);
