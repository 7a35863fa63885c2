/* What code.c and code_symbols.c share. */
#pragma once

#include "harness/code.h"

enum kind { NOT_CODE, C_SOURCE, ASSEMBLY, NASM, OBJECT, SHARED };

struct file {
    char *path;   /* as the user gave it */
    char *object; /* what the linker gets */
    enum kind kind;
    Step *compile;       /* borrowed, until code_check */
    GHashTable *defined; /* each global symbol: its name in the program. Empty until separated. */
    gboolean only_loaded;
    char *alias; /* of a shared library, under its soname */
};

struct code {
    Toolchain *tools;
    GPtrArray *files;
    char **functions;
};

static inline struct file *file_at(const Code *code, guint index)
{
    return code->files->pdata[index];
}

/* The two halves of [FILE:]SYMBOL. The file is NULL if there is none. */
const char *code_symbol_of(const char *name);
struct file *code_file_of(const Code *code, const char *name);
