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

void toolchain_options_clear(ToolchainOptions *options)
{
    g_free(options->cc);
    g_free(options->cflags);
    g_free(options->rustc);
    g_strfreev(options->include_folders);
    g_strfreev(options->defines);
    g_strfreev(options->library_folders);
    g_strfreev(options->libraries);
}

gboolean toolchain_split(const char *option, const char *text, char ***words, GError **error)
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

/* Each language's driver refuses the other's standards. */
static void add_flags(Step *step, const Toolchain *tools, gboolean is_cxx)
{
    for (char **flag = tools->cflags; flag && *flag; flag++)
        if (!g_str_has_prefix(*flag, "-std") || (strstr(*flag, "++") != NULL) == is_cxx)
            step_add(step, *flag, NULL);
}

/* g++ would take C for C++, and gcc takes both. */
static void choose_c_driver(Toolchain *tools)
{
    static const char *const names[][2] = {{"clang++", "clang"}, {"g++", "gcc"}, {"c++", "cc"}};

    for (char **word = tools->cc; word && *word && **word != '-'; word++)
        for (size_t i = 0; i < G_N_ELEMENTS(names) && !tools->cxx; i++) {
            const char *name =
                strstr(strrchr(*word, '/') ? strrchr(*word, '/') : *word, names[i][0]);
            if (!name)
                continue;
            tools->cxx = g_strdupv(tools->cc);
            g_autofree char *old = *word;
            *word = g_strdup_printf("%.*s%s%s", (int)(name - old), old, names[i][1],
                                    name + strlen(names[i][0]));
        }
}

/* Asks a compiler of the user's choice what it builds for, and which objcopy goes with it. */
static gboolean probe_target(Toolchain *tools, GError **error)
{
    Step *step = toolchain_step(tools, tools->cc, NULL),
         *objcopy = toolchain_step(tools, tools->cc, NULL);

    add_flags(step, tools, FALSE);
    step_add(step, "-E", "-dM", "-include", "limits.h", "-x", "c", "/dev/null", NULL);
    step_add(objcopy, "-print-prog-name=objcopy", NULL);
    if (!toolchain_run(tools, error))
        return FALSE;
    tools->objcopy = objcopy->succeeded ? objcopy->output : tools->objcopy;
    tools->has_glibc = strstr(step->output, "#define __GLIBC__ ") != NULL;
    /* Another compiler has another runtime for the sanitizers that ours may be built with. */
    tools->shares_libc = tools->has_glibc && strlen(RUNNER_LDFLAGS) == 0;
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
                         .has_glibc = TRUE,
                         .is_static = is_static,
                         .steps = g_ptr_array_new_with_free_func(step_free)};
    if (cc && g_file_test(cc, G_FILE_TEST_EXISTS))
        tools->cc = g_strdupv((char *[]){(char *)cc, NULL});
    spawn_catch_interrupts();
    if ((!tools->cc && !toolchain_split("--cc", cc, &tools->cc, error)) ||
        !toolchain_split("--cflags", options->cflags, &tools->cflags, error) ||
        !toolchain_split("--build", options->rustc, &tools->rustc, error) ||
        !make_folder(tools, error))
        return FALSE;
    if (tools->cc && options->checkout.folder && strchr(*tools->cc, '/')) {
        g_autofree char *relative = *tools->cc;
        *tools->cc = g_strdup(text_absolute_path(relative));
    }
    choose_c_driver(tools);
    if ((!options->cc && !tools->cxx &&
         !toolchain_split("CXX", g_getenv("CXX"), &tools->cxx, error)) ||
        (tools->cc && !probe_target(tools, error)))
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
    g_strfreev(tools->cxx);
    g_strfreev(tools->rustc);
    g_strfreev(tools->implied);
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
    /* So that any relative path, in flags or in a source, is the revision's. */
    if (tools->options->checkout.folder)
        step->working_folder = checkout_path(&tools->options->checkout, ".");
    if (ending) {
        step->product = toolchain_path(tools, toolchain_name(tools, ending));
        step_add(step, "-o", step->product, NULL);
    }
    g_ptr_array_add(tools->steps, step);
    return step;
}

Step *toolchain_repeat(Toolchain *tools, const Step *step, const char *ending)
{
    Step *again = toolchain_step(tools, NULL, NULL);

    again->product = toolchain_path(tools, toolchain_name(tools, ending));
    for (guint i = 0; i < step->argv->len; i++)
        step_add(again,
                 g_str_equal(step->argv->pdata[i], step->product) ? again->product
                                                                  : step->argv->pdata[i],
                 NULL);
    return again;
}

Step *toolchain_compiler(Toolchain *tools, const char *ending)
{
    Step *step = toolchain_step(tools, compiler_words(tools), ending);
    toolchain_identify(tools);
    return step;
}

static Step *with_flags(const Toolchain *tools, Step *step, gboolean is_cxx)
{
    step_add(step, "-pipe", DEFAULT_FLAGS, NULL);
    add_flags(step, tools, is_cxx);
    step_add_all(step, "-I", tools->options->include_folders);
    step_add_all(step, "-D", tools->options->defines);
    step_add_all(step, "", tools->implied);
    /* The user's code must stay apart from its caller, as machine code. */
    step_add(step, "-fno-lto", NULL);
    return step;
}

Step *toolchain_compiler_with_flags(Toolchain *tools, const char *ending)
{
    return with_flags(tools, toolchain_compiler(tools, ending), FALSE);
}

Step *toolchain_cxx_compiler(Toolchain *tools, const char *ending)
{
    char **words = tools->cxx ? tools->cxx : tools->cc ? tools->cc : (char *[]){"c++", NULL};

    return with_flags(tools, toolchain_step(tools, words, ending), TRUE);
}

Step *toolchain_rust_compiler(Toolchain *tools)
{
    const char *given = tools->options->rustc ? tools->options->rustc : "";
    Step *step = toolchain_step(tools, tools->rustc ? tools->rustc : (char *[]){"rustc", NULL},
                                tools->is_static ? ".a" : ".so");

    /* rustc refuses to be told some things twice. */
    if (!strstr(given, "--edition"))
        step_add(step, "--edition=2021", NULL);
    if (!text_capture("(opt-level|\\s-O\\b)", given))
        step_add(step, "-Copt-level=3", NULL);
    if (!text_capture("(debuginfo|\\s-g\\b)", given))
        step_add(step, "-g", NULL);
    step_add(step, "-Cpanic=abort", "--crate-name=code",
             tools->is_static ? "--crate-type=staticlib" : "--crate-type=cdylib", NULL);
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

    add_flags(step, tools, FALSE);
    step_add(step, "-c", toolchain_source(tools, ".s", text), NULL);
    return toolchain_run(tools, error) && toolchain_check(tools, step, error) ? step->product
                                                                              : NULL;
}

/* "gcc 12.2.0" from "cc (Debian 12.2.0-14) 12.2.0", and "clang 14.0.6" from "clang version 14.0.6".
 */
static const char *compiler_name(const char *banner)
{
    const char *clang = text_capture("\\A.*?clang version (.*)", banner),
               *gcc = text_capture("\\A(?!rustc).*?\\) (.*)", banner);

    return clang ? text_format("clang %s", clang)
           : gcc ? text_format("gcc %s", gcc)
                 : text_capture("(.*)", banner);
}

json_t *toolchain_describe_use(const Step *version, const char *flags)
{
    return json_pack("{s:o, s:o}", "compiler", text_to_json(compiler_name(version->output)),
                     "cflags", text_to_json(flags));
}

const char *toolchain_flags_of(const Toolchain *tools, const Step *step)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 1; i < step->argv->len; i++) {
        const char *word = step->argv->pdata[i];
        i += g_str_equal(word, "-o");
        if (!g_str_equal(word, "-o") && !g_str_equal(word, "-pipe") &&
            (text->len > 0 || *word == '-'))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
    }
    return checkout_reword(&tools->options->checkout, text->str);
}

json_t *toolchain_describe(const Toolchain *tools)
{
    g_autoptr(Step) step = step_new();

    if (!tools->version || !tools->version->output)
        return NULL;
    step_add_all(step, "", compiler_words(tools));
    return toolchain_describe_use(tools->version,
                                  toolchain_flags_of(tools, with_flags(tools, step, FALSE)));
}
