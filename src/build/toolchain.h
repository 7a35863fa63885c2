/* The user's compiler, run in a private temporary folder. */
#pragma once

#include "base/spawn.h"

#include <jansson.h>

typedef struct {
    char *cc;
    char *cflags;
    char **include_folders, **defines, **library_folders, **libraries;
} ToolchainOptions;

typedef struct toolchain Toolchain;

/* Runs nothing, unless the user has chosen a compiler. */
Toolchain *toolchain_new(const ToolchainOptions *options, gboolean is_static, GError **error);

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

/* Whether it is native, and has no flag that might change a standard type. */
gboolean toolchain_is_plain(const Toolchain *tools);

/* Whether a -D option defines a word of TEXT. */
gboolean toolchain_redefines(const Toolchain *tools, const char *text);

gboolean toolchain_is_static(const Toolchain *tools);

/* Whether the runner that is built in will not do, even for a function of the C library. */
gboolean toolchain_always_links(const Toolchain *tools);

/* A new name in the folder, ending in ENDING. */
char *toolchain_path(Toolchain *tools, const char *ending);

/* Writes a file at PATH, and the folders to it. */
gboolean toolchain_write(const char *path, const char *data, size_t size, GError **error);

/* The compiler alone; and with our default flags, then the user's flags, -I and -D. */
Step *toolchain_compiler(const Toolchain *tools);
Step *toolchain_compiler_with_flags(const Toolchain *tools);

/* Runs STEPS, if there are any. The first time, it also asks the compiler for its version. */
gboolean toolchain_run(Toolchain *tools, GPtrArray *steps, GError **error);

/* Asks for the version now, unless it is known. */
gboolean toolchain_identify(Toolchain *tools, GError **error);

/* A document's "build"; NULL if nothing has been built. */
json_t *toolchain_describe(const Toolchain *tools);

/* The compiler's own objcopy. */
Step *toolchain_objcopy(Toolchain *tools, GError **error);

/* The path of an object made of ASSEMBLY. The assembler's messages become ERROR. */
char *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error);

/* Sets ERROR from what a failed STEP printed about users' lines, and returns FALSE. */
gboolean toolchain_blame(const Toolchain *tools, const Step *step, GError **error);
