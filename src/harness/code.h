/* The user's source files, objects and libraries, and which of them each function is in. */
#pragma once

#include "harness/worker.h"

typedef struct code Code;

/* A function to time. */
typedef struct {
    char *name;    /* as the user gave it: [FILE:]SYMBOL */
    char *symbol;  /* what the linker, or the library, calls it */
    char *library; /* a shared library to load it from at run time; else it is linked in */
} Target;

void target_free(gpointer target);

gboolean code_is_file_name(const char *operand);

/* FILES, and those that the [FILE:]SYMBOL names in FUNCTIONS add. */
Code *code_new(Toolchain *tools, char **files, char **functions, GError **error);
void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

/* Adds the steps that compile the sources, C with C_FLAGS too. code_check follows them. */
void code_add_steps(Code *code, char **c_flags, GPtrArray *steps);
gboolean code_check(Code *code, GError **error);

/* Whether linking the files as they are could bind one of NAMES, or a helper, to the wrong code.
 * If so, code_separate must follow code_check, and come before code_target. */
gboolean code_may_clash(const Code *code, char **names);
gboolean code_separate(Code *code, char **names, GError **error);

Target *code_target(const Code *code, const char *name, GError **error);

gboolean code_link_into(Code *code, Worker *worker, GError **error);
