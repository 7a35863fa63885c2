/* A runner that is linked with code: the user's, a shim, or ready-made loops. */
#pragma once

#include "build/job_file.h"
#include "build/toolchain.h"
#include "lib/experiment/function_job.h"

/* All the texts here are interned. */
typedef struct {
    GPtrArray *links;      /* symbols, in the order of `latput_links` */
    GHashTable *numbers;   /* of each of those, from 1 */
    GPtrArray *arguments;  /* objects and libraries, for the linker */
    GHashTable *files;     /* the name that the user knows for each of their files */
    GPtrArray *sought;     /* each struct latput_target whose file only the linker can find */
    GHashTable *undefined; /* the symbols that its code uses and nothing defines */
    guint build;           /* the number of the one that arguments are now added for */
    GArray *users;         /* of each argument: a guint64 with a bit for each build */
    GPtrArray *others;     /* the Step that links it for each build but the first */
    guint placement;       /* which of many places its code gets; 0 is the usual one */
    gboolean has_ifunc;
    guint first_argument;  /* among the step's */
    guint plain_arguments; /* how many of the step's come before those that define them */
    const Step *step;      /* that links it, once that is due */
    GError *error;         /* why that failed */
} Program;

Program *program_new(void);
void program_free(gpointer program);

/* What stands for SYMBOL's address in a job. */
void *program_link(Program *program, const char *symbol);

/* Adds an argument for the linker, unless it is there already. */
void program_add(Program *program, const char *argument);

/* Gives TARGET a link to its symbol, and has the linker say where it finds that. */
void program_seek(Program *program, struct latput_target *target);

/* Queues the step that links it with RUNTIME. With JOB_FILE, it measures that on its own. */
void program_queue_link(Program *program, Toolchain *tools, char **runtime, const char *job_file);

/* Completes the sought targets, which are in FILE, from that step. Or else sets its error. It is
 * linked again if it only lacks symbols that may never be reached. */
void program_note_link(Program *program, Toolchain *tools, JobFile *file);

/* Each build gets a program that has its own code first, and so at the same addresses as every
 * other has. The rest is there for the checks. */
void program_link_for_others(Program *program, Toolchain *tools);
const char *program_path(const Program *program, guint build);
