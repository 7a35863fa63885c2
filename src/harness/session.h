/* One measuring command: the workers that it builds, and the document that they fill. */
#pragma once

#include "base/error.h"
#include "harness/worker.h"

typedef struct {
    double precision;
    double max_seconds;            /* for each result */
    double max_seconds_with_waits; /* for a quiet core */
    double timeout_seconds;
    gint64 seed;
    int cpu;     /* -1: any allowed CPU */
    int counter; /* enum latput_counter */
    double tolerance_ulps;
    gboolean cold;
    char **events;
    char *emit; /* write a static program here instead of measuring */
    char *label;
    ToolchainOptions tools;
} SessionOptions;

typedef struct session Session;

Session *session_new(const char *command, const SessionOptions *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The keys that every document starts with. */
json_t *session_new_document(const char *command);

Toolchain *session_toolchain(Session *session);

/* The start of every harness: the runtime's types, and `latput_settings`. */
GString *session_start_source(Session *session);

/* Writes SOURCE to a file, and returns the step that makes OBJECT of it. */
Step *session_compile_step(Session *session, const GString *source, const char *object,
                           GError **error);

/* Takes WORKER, whose objects are made or whose error is set. */
void session_queue(Session *session, Worker *worker);

/* Measures all that is queued, or emits it. Does nothing the second time. */
gboolean session_run(Session *session, GError **error);

/* The result document, which the session owns. */
json_t *session_document(Session *session);

/* The worst that befell any result. */
enum status session_status(const Session *session);
