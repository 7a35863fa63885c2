/* The user's compiler, run in a private temporary folder. */
#pragma once

#include "base/spawn.h"
#include "build/checkout.h"

#include <jansson.h>

typedef struct {
    char *cc;
    char *cflags;
    char **include_folders, **defines, **library_folders, **libraries;
    char *rustc;       /* with its flags */
    Checkout checkout; /* that the user's files come from */
} ToolchainOptions;

void toolchain_options_clear(ToolchainOptions *options);

/* The words of OPTION's TEXT; NULL if it has none. */
gboolean toolchain_split(const char *option, const char *text, char ***words, GError **error);

typedef struct {
    const ToolchainOptions *options;
    char **cc, **cflags; /* NULL if the user gave none */
    char **cxx, **rustc; /* NULL unless the user gave one of their own */
    char **implied;      /* flags for C and C++ that vector types need */
    const char *folder, *objcopy;
    const char *architecture; /* the folder under arch/ for what the compiler builds */
    gboolean is_native;       /* it builds for the architecture that latput itself runs on */
    gboolean shares_libc;     /* and for latput's own C library */
    gboolean has_glibc;
    gboolean is_plain; /* it is native, and has no flag that might change a standard type */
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

/* STEP again, for a new product with that ENDING. */
Step *toolchain_repeat(Toolchain *tools, const Step *step, const char *ending);

/* With flags too, but for C++; and rustc, for a library with C's interface. */
Step *toolchain_cxx_compiler(Toolchain *tools, const char *ending);
Step *toolchain_rust_compiler(Toolchain *tools);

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

/* A result's "build", from a compiler's answer to --version and its FLAGS. */
json_t *toolchain_describe_use(const Step *version, const char *flags);

/* The flags that STEP has so far, as one would type them. */
const char *toolchain_flags_of(const Toolchain *tools, const Step *step);
