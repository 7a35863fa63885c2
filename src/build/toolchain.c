#include "build/toolchain.h"

#include "arch.h"
#include "base/assets.h"
#include "base/error.h"
#include "base/text.h"
#include "build/diagnostics.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>

/* Aligned functions, so that an edit to one does not move the next across a cache line. */
#define DEFAULT_FLAGS "-O2", "-falign-functions=64"

struct toolchain {
    const ToolchainOptions *options;
    char **cc, **cflags;
    char *folder;
    char *architecture;
    char *objcopy;
    Step *version;
    gboolean has_glibc, is_static;
    guint paths;
};

static gboolean split_words(const char *option, const char *text, char ***words, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (!text || !text[strspn(text, " \t")])
        return TRUE;
    return g_shell_parse_argv(text, NULL, words, &cause) ||
           bad_input(error, "%s: %s", option, cause->message);
}

/* Asks a compiler of the user's choice what it builds for. */
static gboolean probe_target(Toolchain *tools, GError **error)
{
    g_autoptr(Step) step = toolchain_compiler(tools);

    step_add_all(step, "", tools->cflags);
    step_add(step, "-E", "-dM", "-include", "limits.h", "-x", "c", "/dev/null", NULL);
    if (!step_run(step, tools->folder, error))
        return FALSE;
    tools->has_glibc = strstr(step->output, "#define __GLIBC__ ") != NULL;
    for (const struct asset *asset = latput_assets; step->succeeded && asset->name; asset++) {
        if (!g_pattern_match_simple("arch/*/arch.h", asset->name))
            continue;
        g_auto(GStrv) parts = g_strsplit(asset->name, "/", -1);
        g_autofree char *macro = g_strdup_printf("#define __%s__ ", parts[1]);
        if (strstr(step->output, macro)) {
            g_free(tools->architecture);
            tools->architecture = g_strdup(parts[1]);
            return TRUE;
        }
    }
    return bad_input(error, "'%s' is not a C compiler for x86-64 or AArch64%s%.400s", tools->cc[0],
                     step->succeeded ? "" : ": ", step->succeeded ? "" : step->output);
}

static gboolean make_folder(Toolchain *tools, GError **error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *folder = g_build_filename(parent, "latput-XXXXXX", NULL);

    if (!g_mkdtemp(folder))
        return bad_input(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another",
                         parent, g_strerror(errno));
    tools->folder = g_steal_pointer(&folder);
    return TRUE;
}

Toolchain *toolchain_new(const ToolchainOptions *options, gboolean is_static, GError **error)
{
    const char *cc = options->cc ? options->cc : g_getenv("CC");
    Toolchain *tools = g_new(Toolchain, 1);

    *tools = (Toolchain){options, .architecture = g_strdup(LATPUT_ARCH_NAME), .has_glibc = TRUE,
                         .is_static = is_static};
    if (cc && g_file_test(cc, G_FILE_TEST_EXISTS))
        tools->cc = g_strdupv((char *[]){(char *)cc, NULL});
    spawn_catch_interrupts();
    if ((tools->cc || split_words("--cc", cc, &tools->cc, error)) &&
        split_words("--cflags", options->cflags, &tools->cflags, error) &&
        make_folder(tools, error) && (!tools->cc || probe_target(tools, error)))
        return tools;
    toolchain_free(tools);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    g_remove(path);
    return 0;
}

void toolchain_free(Toolchain *tools)
{
    if (!tools)
        return;
    if (tools->folder)
        nftw(tools->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_strfreev(tools->cc);
    g_strfreev(tools->cflags);
    g_free(tools->folder);
    g_free(tools->architecture);
    g_free(tools->objcopy);
    g_clear_pointer(&tools->version, step_free);
    g_free(tools);
}

const ToolchainOptions *toolchain_options(const Toolchain *tools)
{
    return tools->options;
}

const char *toolchain_folder(const Toolchain *tools)
{
    return tools->folder;
}

const char *toolchain_architecture(const Toolchain *tools)
{
    return tools->architecture;
}

gboolean toolchain_is_native(const Toolchain *tools)
{
    return g_str_equal(tools->architecture, LATPUT_ARCH_NAME);
}

gboolean toolchain_shares_libc(const Toolchain *tools)
{
    /* Another compiler has another runtime for the sanitizers that ours may be built with. */
    return toolchain_is_native(tools) && tools->has_glibc &&
           (!tools->cc || strlen(RUNNER_LDFLAGS) == 0);
}

gboolean toolchain_is_plain(const Toolchain *tools)
{
    gboolean is_plain = toolchain_is_native(tools);

    for (char **flag = tools->cflags; flag && *flag; flag++)
        is_plain &= g_str_has_prefix(*flag, "-O") || g_str_has_prefix(*flag, "-g") ||
                    g_str_has_prefix(*flag, "-march=") || g_str_has_prefix(*flag, "-mcpu=");
    /* Flags may come with the compiler's name, too. */
    return is_plain && !(tools->cc && tools->cc[1]);
}

gboolean toolchain_redefines(const Toolchain *tools, const char *text)
{
    for (char **macro = tools->options->defines; macro && *macro; macro++) {
        g_autofree char *name = g_strndup(*macro, syntax_identifier_length(*macro));
        if (syntax_mentions(text, name))
            return TRUE;
    }
    return FALSE;
}

gboolean toolchain_is_static(const Toolchain *tools)
{
    return tools->is_static ||
           (tools->cflags && g_strv_contains((const char **)tools->cflags, "-static"));
}

/* Flags such as -ffast-math change a program even if it has no code of the user's. */
gboolean toolchain_always_links(const Toolchain *tools)
{
    return tools->is_static || !toolchain_shares_libc(tools) || !toolchain_is_plain(tools) ||
           (tools->cflags && g_strv_contains((const char **)tools->cflags, "-Ofast"));
}

char *toolchain_path(Toolchain *tools, const char *ending)
{
    return g_strdup_printf("%s/%u%s", tools->folder, ++tools->paths, ending);
}

gboolean toolchain_write(const char *path, const char *data, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0700) != 0)
        return bad_input(error, "cannot make %s: %s", folder, g_strerror(errno));
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

Step *toolchain_compiler(const Toolchain *tools)
{
    Step *step = step_new();
    step_add_all(step, "", tools->cc ? tools->cc : (char *[]){"cc", NULL});
    return step;
}

Step *toolchain_compiler_with_flags(const Toolchain *tools)
{
    Step *step = toolchain_compiler(tools);
    step_add(step, "-pipe", DEFAULT_FLAGS, NULL);
    step_add_all(step, "", tools->cflags);
    step_add_all(step, "-I", tools->options->include_folders);
    step_add_all(step, "-D", tools->options->defines);
    /* The user's code must stay apart from its caller, as machine code. */
    step_add(step, "-fno-lto", NULL);
    return step;
}

static Step *version_step(Toolchain *tools)
{
    tools->version = toolchain_compiler(tools);
    step_add(tools->version, "--version", NULL);
    return tools->version;
}

gboolean toolchain_run(Toolchain *tools, GPtrArray *steps, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    g_ptr_array_extend(all, steps, NULL, NULL);
    if (steps->len > 0 && !tools->version)
        g_ptr_array_add(all, version_step(tools));
    return steps_run(all, tools->folder, error);
}

gboolean toolchain_identify(Toolchain *tools, GError **error)
{
    return tools->version || step_run(version_step(tools), tools->folder, error);
}

/* "gcc 12.2.0" from "cc (Debian 12.2.0-14) 12.2.0", and "clang 14.0.6" from "clang version 14.0.6".
 */
static char *compiler_name(const char *banner)
{
    static const char clang[] = "clang version ";
    g_autofree char *line = g_strndup(banner, strcspn(banner, "\n"));

    if (strstr(line, clang))
        return g_strconcat("clang ", strstr(line, clang) + strlen(clang), NULL);
    return strstr(line, ") ") ? g_strconcat("gcc", strstr(line, ") ") + 1, NULL)
                              : g_steal_pointer(&line);
}

json_t *toolchain_describe(const Toolchain *tools)
{
    if (!tools->version || !tools->version->output)
        return NULL;
    g_autoptr(Step) flags = step_new();
    step_add(flags, DEFAULT_FLAGS, NULL);
    step_add_all(flags, "", tools->cflags);
    step_add_all(flags, "-D", tools->options->defines);
    g_ptr_array_add(flags->argv, NULL);
    g_autofree char *text = g_strjoinv(" ", (char **)flags->argv->pdata),
                    *name = compiler_name(tools->version->output);
    return json_pack("{s:o, s:o}", "compiler", text_to_json(name), "cflags", text_to_json(text));
}

Step *toolchain_objcopy(Toolchain *tools, GError **error)
{
    g_autoptr(Step) answer = toolchain_compiler(tools);

    step_add(answer, "-print-prog-name=objcopy", NULL);
    if (!tools->objcopy && tools->cc && !step_run(answer, tools->folder, error))
        return NULL;
    if (!tools->objcopy)
        tools->objcopy = g_strdup(answer->succeeded ? answer->output : "objcopy");
    Step *step = step_new();
    step_add(step, tools->objcopy, NULL);
    return step;
}

char *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error)
{
    g_autofree char *source = toolchain_path(tools, ".s"), *object = toolchain_path(tools, ".o");
    g_autofree char *text = g_strconcat(assembly, "\n", NULL);
    g_autoptr(Step) step = toolchain_compiler(tools);

    step_add_all(step, "", tools->cflags);
    step_add(step, "-c", source, "-o", object, NULL);
    return toolchain_write(source, text, strlen(text), error) &&
                   step_run(step, tools->folder, error) &&
                   (step->succeeded || toolchain_blame(tools, step, error))
               ? g_steal_pointer(&object)
               : NULL;
}

gboolean toolchain_blame(const Toolchain *tools, const Step *step, GError **error)
{
    g_autofree char *summary = diagnostics_summarize(step->output, tools->folder);
    if (!*summary)
        return bad_input(error, "'%s' failed without a message", (char *)step->argv->pdata[0]);
    return bad_input(error, "%s", summary);
}
