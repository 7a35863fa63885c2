#include "build/runtime.h"

#include "base/assets.h"
#include "base/text.h"

static const char *unpack(Toolchain *tools, const struct asset *asset)
{
    return toolchain_write(tools, asset->name, asset->data, asset->size);
}

const char *runtime_unpack_runner(Toolchain *tools, GError **error)
{
    const char *path = unpack(tools, asset_find("stripped-runner"));
    return toolchain_run(tools, error) ? path : NULL;
}

static gboolean is_compiled(const Toolchain *tools, const char *name, gboolean with_libpfm)
{
    const char *own_folder = text_format("arch/%s/", tools->architecture);

    return (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".S")) &&
           (g_str_has_prefix(name, "src/") || g_str_has_prefix(name, own_folder)) &&
           !g_str_has_suffix(name, "/main.c") && !g_str_has_prefix(name, "src/lib/api/") &&
           !(tools->is_static && g_str_has_suffix(name, "/load.c")) &&
           (with_libpfm || !g_str_has_suffix(name, "/pfm.c"));
}

static Step *compile(Toolchain *tools, const char *source)
{
    const char *folder = tools->folder, *architecture = tools->architecture;
    Step *step = toolchain_compiler(tools, ".o");

    step_add(step, "-pipe", "-O2", "-w", "-D_GNU_SOURCE", "-c", source,
             text_format("-I%s/src", folder), text_format("-I%s/arch", folder),
             text_format("-I%s/arch/%s", folder, architecture), NULL);
    step_add_all(step, "-I", tools->options->include_folders);
    /* musl's wrapper hides the kernel's headers along with glibc's. */
    step_add(step, "-idirafter", text_format("/usr/include/%s-linux-gnu", architecture),
             "-idirafter", "/usr/include", NULL);
    return step;
}

static gboolean compile_source(Toolchain *tools, gboolean with_libpfm, GStrvBuilder *objects,
                               GError **error)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    for (const struct asset *asset = latput_assets; asset->name; asset++)
        if (is_compiled(tools, asset->name, with_libpfm))
            g_ptr_array_add(steps, compile(tools, unpack(tools, asset)));
        else if (g_str_has_prefix(asset->name, "src/") || g_str_has_prefix(asset->name, "arch/"))
            unpack(tools, asset);
    if (!toolchain_run(tools, error))
        return FALSE;
    for (guint i = 0; i < steps->len; i++) {
        if (!toolchain_check(tools, steps->pdata[i], error)) {
            g_prefix_error(error, "this compiler cannot build latput's runtime: ");
            return FALSE;
        }
        g_strv_builder_add(objects, ((Step *)steps->pdata[i])->product);
    }
    return TRUE;
}

char **runtime_link_arguments(Toolchain *tools, gboolean with_libpfm, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

    g_strv_builder_add(arguments, "-Wl,-u,latput_runner_main,--defsym=main=latput_runner_main");
    /* The runner refers to its loader only weakly, since a static program can have none. */
    if (!tools->is_static)
        g_strv_builder_add(arguments, "-Wl,-u,latput_load");
    if (tools->shares_libc && !(tools->is_static && strlen(RUNNER_LDFLAGS) > 0)) {
        g_auto(GStrv) flags = g_strsplit(RUNNER_LDFLAGS, " ", -1);
        g_strv_builder_add(arguments, unpack(tools, asset_find("stripped-librunner.a")));
        for (char **flag = flags; *flag; flag++)
            if (**flag)
                g_strv_builder_add(arguments, *flag);
    } else if (!compile_source(tools, with_libpfm, arguments, error)) {
        return NULL;
    }
    if (with_libpfm)
        g_strv_builder_add(arguments, "-lpfm");
    g_strv_builder_add(arguments, "-lm");
    return g_strv_builder_end(arguments);
}
