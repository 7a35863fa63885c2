/* The user's compiler, run in a private temporary folder. */
#pragma once

#include <glib.h>

typedef struct {
    char *cc;
    char *cflags;
    char **include_folders, **defines, **library_folders, **libraries;
} ToolchainOptions;

typedef struct toolchain Toolchain;

/* The machine code of ASSEMBLY's text section. The assembler's messages become ERROR. */
GBytes *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error);

/* Whether the compiler builds for the architecture that latput itself runs on. */
gboolean toolchain_is_native(const Toolchain *tools);
