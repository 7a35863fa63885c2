/* The user's source files, objects and libraries, and which of them each function is in. */
#pragma once

#include "build/session.h"

/* The names that a shim defines for a program's links start with this. */
#define SHIM_PREFIX "latput_shim_"

typedef struct code Code;

/* Where a function is. Without a file, it is in none of the user's. */
typedef struct {
    const char *symbol;  /* what the linker, or the library, calls it */
    const char *file;    /* as the user gave it */
    const char *library; /* to load it from; NULL if it is linked in */
    gboolean is_ifunc;
    gboolean is_sought; /* only the linker can tell where it is, if anywhere */
} Location;

gboolean code_is_file_name(const char *operand);

/* FILES, those that the [FILE:]SYMBOL names in FUNCTIONS add, and the -l libraries. */
Code *code_new(Session *session, char **files, char **functions, GError **error);
void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

/* The steps that compile the sources, C with C_FLAGS too. They belong to CODE. */
GPtrArray *code_compile_steps(Code *code, char **c_flags);

/* After those steps: reads the symbols, and renames all that would clash. NAMES will be timed. */
gboolean code_finish(Code *code, char **names, GError **error);

gboolean code_locate(const Code *code, const char *name, Location *location, GError **error);

/* Adds the files, and SHIM if it is not NULL, to PROGRAM. Shared libraries that need only be
 * loaded are left out. */
gboolean code_link_into(Code *code, Program *program, const char *shim, GError **error);

/* Objects that use nothing but each other make a shared library in a fifth of the time that a
 * program takes. Returns its path if they do, and if it exports all SYMBOLS; else NULL. */
char *code_make_library(const Code *code, const GPtrArray *symbols);
