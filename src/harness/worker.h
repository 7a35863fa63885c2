/* One program that measures: its objects, how it is linked, and what it prints. */
#pragma once

#include "harness/toolchain.h"

#include <jansson.h>

typedef struct {
    char *name;           /* for a result that says that it could not be built */
    GError *error;        /* why not */
    GPtrArray *arguments; /* objects and libraries, for the linker */
    json_t *symbols;      /* each result's name: the symbol that it times */
    json_t *files;        /* each temporary object: the user's file that it was made from */
    json_t *resolved;     /* each result's name: the file that its symbol is in */
    guint job_count;
    guint job_weight; /* how long a job takes, roughly, in instructions */
    char *program;
} Worker;

Worker *worker_new(const char *name);
void worker_free(gpointer worker);

/* Adds an argument for the linker, unless it is there already. */
void worker_link_with(Worker *worker, const char *argument);

/* The step that links WORKER at its `program`. */
Step *worker_link_step(const Worker *worker, const Toolchain *tools, char **runtime,
                       gboolean is_static);

/* Learns from that step where the symbols are, or sets the worker's error. */
void worker_note_link(Worker *worker, const Toolchain *tools, const Step *step);

/* Runs it, and returns its document. STATUS gets its exit status. */
json_t *worker_run(const Worker *worker, const Toolchain *tools, void (*on_line)(void *context),
                   void *context, int *status, GError **error);
