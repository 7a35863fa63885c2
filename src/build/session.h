/* One measuring command: its jobs, the programs that they need, and the document that they fill. */
#pragma once

#include "base/error.h"
#include "build/program.h"

typedef struct {
    struct latput_settings settings; /* all but the head and the events */
    char **events;
    char *emit; /* write a static program here instead of measuring */
    char *label;
    ToolchainOptions tools;
} SessionOptions;

typedef struct session Session;

/* The jobs of one workload, or of one file of loops. */
typedef struct {
    char *name;       /* for a result that says that they could not be built */
    GError *error;    /* why not */
    GArray *jobs;     /* of struct latput_job */
    Program *program; /* NULL if they need no link */
    guint weight;     /* how long each takes, roughly, in instructions */
} JobList;

Session *session_new(const char *command, const SessionOptions *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The keys that every document starts with. */
json_t *session_new_document(const char *command);

Toolchain *session_toolchain(Session *session);
JobFile *session_job_file(Session *session);

/* The session owns both. With --emit, all jobs are in one program. */
JobList *session_new_list(Session *session, const char *name, guint weight);
Program *session_new_program(Session *session);

/* Makes the loader of every program search FOLDER. */
void session_search_folder(Session *session, const char *folder);

void session_keep_raw_rounds(Session *session);

/* Measures all jobs, or emits them. Does nothing the second time. */
gboolean session_run(Session *session, GError **error);

/* The result document, which the session owns. */
json_t *session_document(Session *session);

/* The worst that befell any result. */
enum status session_status(const Session *session);
