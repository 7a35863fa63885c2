/* The user's source files, objects and libraries, and which of them each function is in. */
#pragma once

#include "build/object.h"
#include "build/session.h"

/* The names that a shim defines for a program's links start with this. */
#define SHIM_PREFIX "latput_shim_"

enum code_kind {
    NOT_CODE,
    CODE_C,
    CODE_ASSEMBLY,
    CODE_NASM,
    CODE_OBJECT,
    CODE_ARCHIVE,
    CODE_SHARED
};

typedef struct {
    const char *path;   /* as the user gave it */
    const char *object; /* what the linker gets */
    enum code_kind kind;
    gboolean is_library; /* from -l */
    const Step *step;    /* that compiles a source */
    Object *contents;
    GHashTable *new_names; /* of the symbols that it defines and that would clash */
} CodeFile;

typedef struct {
    Session *session;
    GArray *files;
    GPtrArray *libraries; /* the -l options that only the linker can make sense of */
    char **functions;
} Code;

/* Where a function is. Without a file, it is in none of the user's. */
typedef struct {
    const char *symbol;  /* what the linker, or the library, calls it */
    const char *file;    /* as the user gave it */
    const char *library; /* to load it from; NULL if it is linked in */
    gboolean is_ifunc;
    gboolean is_sought; /* only the linker can tell where it is, if anywhere */
} Location;

/* The list ends in an entry of zeros. */
#define FOR_EACH_FILE(FILE, CODE) \
    for (CodeFile * (FILE) = (CodeFile *)(CODE)->files->data; (FILE)->path; (FILE)++)

gboolean code_is_file_name(const char *operand);

/* Whether the system's libm defines it, rather than its libc. */
gboolean code_is_math_function(const char *symbol);

/* FILES, those that the [FILE:]SYMBOL names in FUNCTIONS add, and the -l libraries. */
gboolean code_open(Code *code, Session *session, char **files, char **functions, GError **error);
void code_close(Code *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Code, code_close)

void code_file_clear(CodeFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CodeFile, code_file_clear)

/* The two halves of [FILE:]SYMBOL. The file is NULL if there is none. */
const char *code_symbol_of(const char *name);
CodeFile *code_file_of(const Code *code, const char *name);

/* Queues the steps that compile the sources, C with C_FLAGS too. */
void code_compile(Code *code, char **c_flags);

/* After those steps: reads the symbols, and renames all that would clash. */
gboolean code_finish(Code *code, GError **error);

gboolean code_locate(const Code *code, const char *name, Location *location, GError **error);

/* Adds the files, and SHIM if it is not NULL, to PROGRAM. Shared libraries that need only be
 * loaded are left out. */
gboolean code_link_into(const Code *code, Program *program, const char *shim, GError **error);

/* Objects that use nothing but each other make a shared library in a fifth of the time that a
 * program takes. Returns its path if they do, and if it exports all SYMBOLS; else NULL. */
const char *code_make_library(const Code *code, const GPtrArray *symbols);
