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

static gboolean split_words(const char *option, const char *text, char ***words, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (!text || !text[strspn(text, " \t")])
        return TRUE;
    return g_shell_parse_argv(text, NULL, words, &cause) ||
           bad_input(error, "%s: %s", option, cause->message);
}

static char **compiler_words(const Toolchain *tools)
{
    static char *usual[] = {"cc", NULL};
    return tools->cc ? tools->cc : usual;
}

/* Asks a compiler of the user's choice what it builds for, and which objcopy goes with it. */
static gboolean probe_target(Toolchain *tools, GError **error)
{
    Step *step = toolchain_step(tools, tools->cc, NULL),
         *objcopy = toolchain_step(tools, tools->cc, NULL);

    step_add_all(step, "", tools->cflags);
    step_add(step, "-E", "-dM", "-include", "limits.h", "-x", "c", "/dev/null", NULL);
    step_add(objcopy, "-print-prog-name=objcopy", NULL);
    if (!toolchain_run(tools, error))
        return FALSE;
    tools->objcopy = objcopy->succeeded ? objcopy->output : tools->objcopy;
    /* Another compiler has another runtime for the sanitizers that ours may be built with. */
    tools->shares_libc = strstr(step->output, "#define __GLIBC__ ") && strlen(RUNNER_LDFLAGS) == 0;
    for (const struct asset *asset = latput_assets; step->succeeded && asset->name; asset++) {
        const char *name = g_str_has_suffix(asset->name, "/arch.h")
                               ? text_capture("^arch/(.*)/", asset->name)
                               : NULL;
        if (name && strstr(step->output, text_format("#define __%s__ ", name))) {
            tools->architecture = name;
            return TRUE;
        }
    }
    return bad_input(error, "'%s' is not a C compiler for x86-64 or AArch64%s%.400s", tools->cc[0],
                     step->succeeded ? "" : ": ", step->succeeded ? "" : step->output);
}

static gboolean make_folder(Toolchain *tools, GError **error)
{
    const char *parent = text_absolute_path(g_get_tmp_dir());
    g_autofree char *folder = g_build_filename(parent, "latput-XXXXXX", NULL);

    tools->folder = text_intern(g_mkdtemp(folder));
    return tools->folder ||
           bad_input(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another",
                     parent, g_strerror(errno));
}

static void judge_flags(Toolchain *tools)
{
    tools->is_native = g_str_equal(tools->architecture, LATPUT_ARCH_NAME);
    tools->shares_libc &= tools->is_native;
    /* Flags may come with the compiler's name, too. */
    tools->is_plain = tools->is_native && !compiler_words(tools)[1];
    for (char **flag = tools->cflags; flag && *flag; flag++) {
        tools->is_plain &= g_regex_match_simple("^-(O|g|march=|mcpu=)", *flag, G_REGEX_RAW, 0);
        tools->is_static |= g_str_equal(*flag, "-static");
        tools->always_links |= g_str_equal(*flag, "-Ofast");
    }
    /* Flags such as -ffast-math change a program even if it has no code of the user's. */
    tools->always_links |= tools->is_static || !tools->shares_libc || !tools->is_plain;
}

gboolean toolchain_open(Toolchain *tools, const ToolchainOptions *options, gboolean is_static,
                        GError **error)
{
    const char *cc = options->cc ? options->cc : g_getenv("CC");

    *tools = (Toolchain){options,
                         .objcopy = "objcopy",
                         .architecture = LATPUT_ARCH_NAME,
                         .shares_libc = TRUE,
                         .is_static = is_static,
                         .steps = g_ptr_array_new_with_free_func(step_free)};
    if (cc && g_file_test(cc, G_FILE_TEST_EXISTS))
        tools->cc = g_strdupv((char *[]){(char *)cc, NULL});
    spawn_catch_interrupts();
    if ((!tools->cc && !split_words("--cc", cc, &tools->cc, error)) ||
        !split_words("--cflags", options->cflags, &tools->cflags, error) ||
        !make_folder(tools, error) || (tools->cc && !probe_target(tools, error)))
        return FALSE;
    judge_flags(tools);
    return TRUE;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    g_remove(path);
    return 0;
}

void toolchain_close(Toolchain *tools)
{
    if (tools->folder)
        nftw(tools->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_strfreev(tools->cc);
    g_strfreev(tools->cflags);
    g_ptr_array_unref(tools->steps);
    g_clear_error(&tools->write_error);
}

const char *toolchain_name(Toolchain *tools, const char *ending)
{
    return text_format("%u%s", ++tools->paths, ending);
}

const char *toolchain_path(const Toolchain *tools, const char *name)
{
    return text_format("%s/%s", tools->folder, name);
}

const char *toolchain_write(Toolchain *tools, const char *name, const char *data, size_t size)
{
    const char *path = toolchain_path(tools, name);
    g_autofree char *folder = g_path_get_dirname(path);

    if (tools->write_error)
        return path;
    if (g_mkdir_with_parents(folder, 0700) != 0)
        bad_input(&tools->write_error, "cannot make %s: %s", folder, g_strerror(errno));
    else /* One of them is the runner. */
        g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0700,
                                 &tools->write_error);
    return path;
}

const char *toolchain_source(Toolchain *tools, const char *ending, const char *text)
{
    return toolchain_write(tools, toolchain_name(tools, ending), text, strlen(text));
}

Step *toolchain_step(Toolchain *tools, char **command, const char *ending)
{
    Step *step = step_new();

    step_add_all(step, "", command);
    if (ending) {
        step->product = toolchain_path(tools, toolchain_name(tools, ending));
        step_add(step, "-o", step->product, NULL);
    }
    g_ptr_array_add(tools->steps, step);
    return step;
}

Step *toolchain_compiler(Toolchain *tools, const char *ending)
{
    Step *step = toolchain_step(tools, compiler_words(tools), ending);
    toolchain_identify(tools);
    return step;
}

Step *toolchain_compiler_with_flags(Toolchain *tools, const char *ending)
{
    Step *step = toolchain_compiler(tools, ending);
    step_add(step, "-pipe", DEFAULT_FLAGS, NULL);
    step_add_all(step, "", tools->cflags);
    step_add_all(step, "-I", tools->options->include_folders);
    step_add_all(step, "-D", tools->options->defines);
    /* The user's code must stay apart from its caller, as machine code. */
    step_add(step, "-fno-lto", NULL);
    return step;
}

void toolchain_identify(Toolchain *tools)
{
    if (tools->version)
        return;
    tools->version = toolchain_step(tools, compiler_words(tools), NULL);
    step_add(tools->version, "--version", NULL);
}

gboolean toolchain_run(Toolchain *tools, GError **error)
{
    guint first = tools->steps_run;

    if (tools->write_error)
        return bad_input(error, "%s", tools->write_error->message);
    tools->steps_run = tools->steps->len;
    return first == tools->steps->len || steps_run((Step **)tools->steps->pdata + first,
                                                   tools->steps->len - first, tools->folder, error);
}

gboolean toolchain_check(const Toolchain *tools, const Step *step, GError **error)
{
    if (step->succeeded)
        return TRUE;
    g_autofree char *summary = diagnostics_summarize(step->output, tools->folder);
    if (!*summary)
        return bad_input(error, "'%s' failed without a message", (char *)step->argv->pdata[0]);
    return bad_input(error, "%s", summary);
}

const char *toolchain_assemble(Toolchain *tools, const char *assembly, GError **error)
{
    g_autofree char *text = g_strconcat(assembly, "\n", NULL);
    Step *step = toolchain_compiler(tools, ".o");

    step_add_all(step, "", tools->cflags);
    step_add(step, "-c", toolchain_source(tools, ".s", text), NULL);
    return toolchain_run(tools, error) && toolchain_check(tools, step, error) ? step->product
                                                                              : NULL;
}

/* "gcc 12.2.0" from "cc (Debian 12.2.0-14) 12.2.0", and "clang 14.0.6" from "clang version 14.0.6".
 */
static const char *compiler_name(const char *banner)
{
    const char *clang = text_capture("\\A.*?clang version (.*)", banner),
               *gcc = text_capture("\\A.*?\\) (.*)", banner);

    return clang ? text_format("clang %s", clang)
           : gcc ? text_format("gcc %s", gcc)
                 : text_capture("(.*)", banner);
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
    g_autofree char *text = g_strjoinv(" ", (char **)flags->argv->pdata);
    return json_pack("{s:o, s:o}", "compiler", text_to_json(compiler_name(tools->version->output)),
                     "cflags", text_to_json(text));
}
