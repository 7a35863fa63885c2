/* The ways in which one command builds the user's code: each with its compiler, flags and revision.
 */
#pragma once

#include "build/session.h"

typedef struct {
    const char *label; /* what tells its --build from the others; NULL if there are none */
    ToolchainOptions tools;
    char **includes; /* NULL for the request's */
    char **files;
    char **functions;    /* [FILE:]SYMBOL; NULL for each workload's own */
    const char *command; /* of its --build, if it has one */
} Build;

/* What a command line says of its code. */
typedef struct {
    char **files;
    char **functions; /* [[REVISION:]FILE:]SYMBOL */
    char **commands;  /* of --build */
} CodeOptions;

GPtrArray *builds_new(void);

/* Adds one build for each of CODE's commands, from CHECKOUT. Its functions name no revision. */
gboolean builds_add(GPtrArray *builds, const CodeOptions *code, const ToolchainOptions *tools,
                    const Checkout *checkout, GError **error);

/* Adds those for each revision that CODE's functions name, in their order. */
gboolean builds_plan(GPtrArray *builds, const CodeOptions *code, Session *session, GError **error);

/* "REVISION:NAME (LABEL)", or as much of that as it has. */
const char *build_name(const Build *build, const char *name, gboolean with_label);
