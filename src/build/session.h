/* One measuring command: its jobs, the programs that they need, and the document that they fill. */
#pragma once

#include "base/error.h"
#include "build/program.h"

typedef struct {
    struct latput_settings settings; /* the session adds the head and the events */
    char **events;
    char *emit; /* write a static program here instead of measuring */
    char *label;
    ToolchainOptions tools;
} SessionOptions;

typedef struct {
    SessionOptions *options;
    Toolchain *tools;
    JobFile *file;
    GPtrArray *other_tools; /* of builds that are not as the options say */
    GPtrArray *lists, *programs;
    const char *library_path;
    json_t *document;         /* with the results, once it has run */
    enum status status;       /* the worst that befell any of them */
    double measuring_seconds; /* without building */
    gboolean has_run;
} Session;

/* The jobs of one workload, or of one file of loops. */
typedef struct {
    const char *name; /* for a result that says that they could not be built */
    GError *error;    /* why not */
    GArray *jobs;     /* of struct latput_job */
    GArray *builds;   /* the number of each job's, as a guint, if its program has several */
    Program *program; /* NULL if they need no link */
    guint weight;     /* how long each takes, roughly, in instructions */
} JobList;

Session *session_new(const char *command, SessionOptions *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The keys that every document starts with. */
json_t *session_new_document(const char *command);

/* The session owns both. With --emit, all jobs are in one program. */
JobList *session_new_list(Session *session, const char *name, guint weight);
Program *session_new_program(Session *session);

/* A toolchain for objects that the session's own will link. OPTIONS must outlive its use. */
Toolchain *session_new_toolchain(Session *session, const ToolchainOptions *options, GError **error);

/* PATH, which may be NULL, with FOLDER as another place for the loader to search. */
const char *session_extend_path(const char *path, const char *folder);

/* Measures all jobs, or emits them. Does nothing the second time. */
gboolean session_run(Session *session, GError **error);
