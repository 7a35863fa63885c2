/* The user's source files, objects and libraries, and which of them each function is in. */
#pragma once

#include "build/object.h"
#include "build/session.h"

/* The names that a shim defines for a program's links start with this. */
#define SHIM_PREFIX "latput_shim_"

enum { MAX_FUNCTIONS = 64 };

enum code_kind {
    NOT_CODE,
    CODE_C,
    CODE_CXX,
    CODE_RUST, /* until it is compiled, and so a library */
    CODE_ASSEMBLY,
    CODE_NASM,
    CODE_OBJECT,
    CODE_ARCHIVE,
    CODE_SHARED
};

typedef struct {
    const char *path;   /* as the user gave it */
    const char *source; /* where that is in its revision */
    const char *object; /* what the linker gets */
    enum code_kind kind;
    gboolean is_library; /* from -l */
    guint number;        /* in its new names */
    const Step *step;    /* that compiles a source */
    const Step *version; /* of its compiler */
    const char *flags;
    Object *contents;
    GHashTable *new_names; /* of the symbols that it defines and that would clash, or are exposed */
    GHashTable *definitions; /* of a C source, once it has been surveyed */
    GPtrArray *exposed;      /* the static names that are used from outside */
    guint kept;              /* how many of those a source was compiled to keep */
} CodeFile;

typedef struct {
    Toolchain *tools;
    gboolean is_one_of_several; /* builds, which are linked together and must share no name */
    guint number;               /* as a file's, where its files need not be kept apart */
    const char *library_path;   /* that the loader must search for it */
    GArray *files;
    GPtrArray *libraries; /* the -l options that only the linker can make sense of */
    char **functions;     /* NULL without -f */
    GPtrArray *borrowed;  /* the files that a revision lacks, and took from the work tree */
} Code;

/* Where a function is. Without a file, it is in none of the user's. */
typedef struct {
    const char *symbol;  /* what the linker, or the library, calls it */
    const char *file;    /* as the user gave it */
    const char *library; /* to load it from; NULL if it is linked in */
    const CodeFile *home;
    gboolean is_ifunc;
    gboolean is_sought;     /* only the linker can tell where it is, if anywhere */
    gboolean keeps_vectors; /* its symbol has STO_AARCH64_VARIANT_PCS */
} Location;

/* The list ends in an entry of zeros. */
#define FOR_EACH_FILE(FILE, CODE) \
    for (CodeFile * (FILE) = (CodeFile *)(CODE)->files->data; (FILE)->path; (FILE)++)

gboolean code_is_file_name(const char *operand);

gboolean code_refuse_kind(const char *path, GError **error);

/* Fails if OPERAND can only be meant as code, but of a kind that latput does not take. */
gboolean code_refuse_other_kinds(const char *operand, GError **error);

/* FILES, those that the [FILE:]SYMBOL names in FUNCTIONS add, and the -l libraries. */
gboolean code_open(Code *code, Toolchain *tools, char **files, char **functions,
                   gboolean is_one_of_several, GError **error);
void code_close(Code *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Code, code_close)

void code_file_clear(CodeFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CodeFile, code_file_clear)

/* The two halves of [FILE:]SYMBOL. The file is NULL if there is none. */
const char *code_symbol_of(const char *name);
const char *code_path_of(const char *name);
CodeFile *code_file_of(const Code *code, const char *name);

gboolean code_is_glob(const char *name);

/* Queues the steps that compile the sources. */
void code_compile(Code *code);

/* For other steps on a source: the compiler with all flags for C, the source as its argument, and
 * whether the step succeeded. */
Step *code_c_compiler(const Code *code, const char *ending);
const char *code_source_of(const CodeFile *file);
gboolean code_check_step(const CodeFile *file, const Step *step, GError **error);

/* After code_compile's steps: reads the symbols. */
gboolean code_read(Code *code, GError **error);

/* Whether that is all of them, or the linker may find more. */
gboolean code_is_all_known(const Code *code);

/* The files with the strongest global definition of SYMBOL; several only if they would clash. */
GPtrArray *code_owners(const Code *code, const char *symbol);

/* Whether FILE's SYMBOL is asked for as FILE:SYMBOL, in which case SYMBOL alone means another. */
gboolean code_is_qualified(const Code *code, const CodeFile *file, const char *symbol);

/* The file whose global [FILE:]SYMBOL means, or NULL. */
gboolean code_find_global(const Code *code, const char *name, CodeFile **home, GError **error);

/* Once the functions are known: chooses new names for all symbols that would clash. */
void code_choose_names(Code *code);
void code_rename(CodeFile *file, const char *symbol);
const char *code_name_in(const CodeFile *file, const char *symbol);

/* A static function that it finds is exposed. */
gboolean code_locate(const Code *code, const char *name, Location *location, GError **error);

/* Once nothing more is to be exposed: gives the objects their new names. */
gboolean code_finish(Code *code, GError **error);

/* Adds the files, and SHIM if it is not NULL, to PROGRAM. Shared libraries that need only be
 * loaded are left out. */
gboolean code_link_into(const Code *code, Program *program, const char *shim, GError **error);

/* Objects that use nothing but each other make a shared library in a fifth of the time that a
 * program takes. Returns its path if they do, and if it exports all SYMBOLS; else NULL. */
const char *code_make_library(const Code *code, const GPtrArray *symbols);
