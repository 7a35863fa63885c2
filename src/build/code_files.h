/* What code.c and code_symbols.c share. */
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
