/* What code.c, code_symbols.c and code_link.c share. */
#pragma once

#include "build/object.h"
#include "build/session.h"

enum kind { NOT_CODE, C_SOURCE, ASSEMBLY, NASM, OBJECT, ARCHIVE, SHARED };

struct file {
    char *path;   /* as the user gave it */
    char *object; /* what the linker gets */
    enum kind kind;
    gboolean is_library; /* from -l */
    Symbols symbols;
    GHashTable *new_names; /* of the symbols that it defines and that would clash */
};

struct code {
    Session *session;
    Toolchain *tools;
    GPtrArray *files;
    GPtrArray *libraries; /* the -l options that the linker must search for */
    GPtrArray *steps;     /* that compile the sources, in their order */
    char **functions;
};

static inline struct file *file_at(const struct code *code, guint index)
{
    return code->files->pdata[index];
}

void file_clear(struct file *file);

/* The two halves of [FILE:]SYMBOL. The file is NULL if there is none. */
const char *code_symbol_of(const char *name);
struct file *code_file_of(const struct code *code, const char *name);

/* Or in libm. */
gboolean code_is_in_libc(const char *symbol);

/* Whether FILE's SYMBOL is asked for as FILE:SYMBOL, in which case SYMBOL alone means another. */
gboolean code_is_qualified(const struct code *code, const struct file *file, const char *symbol);

/* The file that a use of SYMBOL elsewhere reaches, if any. */
struct file *code_owner_of(const struct code *code, const char *symbol);

/* Reads and renames the symbols of a further object, FILE, as code_finish does. */
gboolean code_adopt(const struct code *code, struct file *file, GError **error);
