/* Other programs: started with an argument vector, and never left behind. */
#pragma once

#include <glib.h>

/* One run of a program. */
typedef struct {
    GPtrArray *argv;
    const char *product;          /* the file that it makes; optional */
    const char *library_path;     /* searched before LD_LIBRARY_PATH; optional */
    const char *const *variables; /* NAME=VALUE to set, or NAME to unset; optional */
    const char *working_folder;   /* optional */
    char *output;                 /* all that it printed */
    gboolean succeeded;
    GPid process;
    int output_fd;
} Step;

Step *step_new(void);
void step_free(gpointer step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Step, step_free)

void step_add(Step *step, const char *argument, ...) G_GNUC_NULL_TERMINATED;
void step_add_all(Step *step, const char *prefix, char **arguments);

/* Drops the arguments that PATTERN matches. */
void step_remove(Step *step, const char *pattern);

/* Runs the steps, several at once. A step that fails is no error; one that cannot start is. */
gboolean steps_run(Step **steps, guint count, const char *folder, GError **error);

typedef void line_handler(const char *line, void *context);

/* Runs STEP and returns its standard output; `output` gets only its standard error. With ON_LINE,
 * its descriptor 3 leads there. An interrupt is passed on as SIGTERM, and is no error. */
char *step_capture(Step *step, const char *folder, line_handler *on_line, void *context,
                   int *exit_status, GError **error);

/* From now on, Ctrl-C and the like only stop our children and are noted, so that we can tidy up. */
void spawn_catch_interrupts(void);

/* The signal that was caught, or 0. */
int spawn_interrupt(void);
