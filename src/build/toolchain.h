/* The user's compiler, run in a private temporary folder. */
#pragma once

#include "base/spawn.h"

#include <jansson.h>

typedef struct {
    char *cc;
    char *cflags;
    char **include_folders, **defines, **library_folders, **libraries;
} ToolchainOptions;

typedef struct {
    const ToolchainOptions *options;
    char **cc, **cflags; /* NULL if the user gave none */
    const char *folder, *objcopy;
    const char *architecture; /* the folder under arch/ for what the compiler builds */
    gboolean is_native;       /* it builds for the architecture that latput itself runs on */
    gboolean shares_libc;     /* and for latput's own C library */
    gboolean is_plain;        /* it is native, and has no flag that might change a standard type */
    gboolean is_static;
    gboolean always_links; /* the runner that is built in will not do, even for libc's functions */

    GPtrArray *steps;
    guint steps_run, paths;
    Step *version;
    GError *write_error;
} Toolchain;

/* Runs nothing, unless the user has chosen a compiler. Call toolchain_close even if it fails. */
gboolean toolchain_open(Toolchain *tools, const ToolchainOptions *options, gboolean is_static,
                        GError **error);

/* Removes the folder and all that is in it. */
void toolchain_close(Toolchain *tools);

/* A new name for a file, ending in ENDING; and the path of NAME in the folder. */
const char *toolchain_name(Toolchain *tools, const char *ending);
const char *toolchain_path(const Toolchain *tools, const char *name);

/* Both return the file's path. If they fail, so does the next toolchain_run. */
const char *toolchain_write(Toolchain *tools, const char *name, const char *data, size_t size);
const char *toolchain_source(Toolchain *tools, const char *ending, const char *text);

/* Each of these queues a step, which TOOLS owns: COMMAND; the compiler alone; and that with our
 * default flags, then the user's flags, -I and -D. With an ENDING, it has a product and its -o. */
Step *toolchain_step(Toolchain *tools, char **command, const char *ending);
Step *toolchain_compiler(Toolchain *tools, const char *ending);
Step *toolchain_compiler_with_flags(Toolchain *tools, const char *ending);

/* Queues the question for the compiler's version, once. Any use of the compiler does. */
void toolchain_identify(Toolchain *tools);

/* Runs all that is queued. A step that fails is no error; one that cannot start is. */
gboolean toolchain_run(Toolchain *tools, GError **error);

/* Whether STEP succeeded. If not, ERROR has what it printed about users' lines. */
gboolean toolchain_check(const Toolchain *tools, const Step *step, GError **error);

/* The path of an object made of ASSEMBLY. The assembler's messages become ERROR. */
const char *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error);

/* A document's "build"; NULL if nothing has been built. */
json_t *toolchain_describe(const Toolchain *tools);
