/* The user's compiler, run in a private temporary folder. */
#pragma once

#include "harness/spawn.h"

typedef struct {
    char *cc;
    char *cflags;
    char **include_folders, **defines, **library_folders, **libraries;
} ToolchainOptions;

typedef struct toolchain Toolchain;

Toolchain *toolchain_new(const ToolchainOptions *options, GError **error);

/* Removes the folder and all that is in it. */
void toolchain_free(Toolchain *tools);

const ToolchainOptions *toolchain_options(const Toolchain *tools);
const char *toolchain_folder(const Toolchain *tools);

/* The folder under arch/ for what the compiler builds. */
const char *toolchain_architecture(const Toolchain *tools);

/* Whether the compiler builds for the architecture that latput itself runs on. */
gboolean toolchain_is_native(const Toolchain *tools);

/* Whether it also builds for latput's own C library. */
gboolean toolchain_shares_libc(const Toolchain *tools);

/* A new name in the folder, ending in ENDING. */
char *toolchain_path(Toolchain *tools, const char *ending);

/* Writes a file at PATH, and the folders to it. */
gboolean toolchain_write(const char *path, const char *data, size_t size, GError **error);

/* The compiler alone; and with our default flags, then the user's flags, -I and -D. */
Step *toolchain_compiler(const Toolchain *tools);
Step *toolchain_compiler_with_flags(const Toolchain *tools);

/* The flags as a result records them. */
char *toolchain_flags_text(const Toolchain *tools);

/* The compiler's own nm, objcopy or objdump. */
Step *toolchain_binutil(Toolchain *tools, const char *name, GError **error);

/* The machine code of ASSEMBLY's text section. The assembler's messages become ERROR. */
GBytes *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error);

/* Writes ASSEMBLY to a file, and returns the step that makes OBJECT of it. */
Step *toolchain_assembler(Toolchain *tools, const char *assembly, const char *object,
                          GError **error);

/* Sets ERROR from what a failed STEP printed about users' lines, and returns FALSE. */
gboolean toolchain_blame(const Toolchain *tools, const Step *step, GError **error);
