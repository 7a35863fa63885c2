#include "build/runtime.h"

#include "base/assets.h"
#include "base/error.h"

#include <errno.h>
#include <sys/stat.h>

static gboolean unpack(const struct asset *asset, const char *folder, char **path, GError **error)
{
    *path = g_build_filename(folder, asset->name, NULL);
    return toolchain_write(*path, asset->data, asset->size, error);
}

char *runtime_unpack_runner(Toolchain *tools, GError **error)
{
    g_autofree char *path = NULL;

    if (!unpack(asset_find("stripped-runner"), toolchain_folder(tools), &path, error))
        return NULL;
    if (chmod(path, S_IRWXU) == 0)
        return g_steal_pointer(&path);
    bad_input(error, "cannot make %s executable: %s", path, g_strerror(errno));
    return NULL;
}

static gboolean is_compiled(const Toolchain *tools, const char *name, gboolean with_libpfm)
{
    g_autofree char *own_folder = g_strdup_printf("arch/%s/", toolchain_architecture(tools));

    return (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".S")) &&
           (g_str_has_prefix(name, "src/") || g_str_has_prefix(name, own_folder)) &&
           !g_str_has_suffix(name, "/main.c") && !g_str_has_prefix(name, "src/lib/api/") &&
           !(toolchain_is_static(tools) && g_str_has_suffix(name, "/load.c")) &&
           (with_libpfm || !g_str_has_suffix(name, "/pfm.c"));
}

static Step *compile_step(const Toolchain *tools, const char *source, const char *object)
{
    const char *folder = toolchain_folder(tools), *architecture = toolchain_architecture(tools);
    g_autofree char *own_headers = g_strconcat("arch/", architecture, NULL);
    g_autofree char *prefix = g_strconcat("-I", folder, "/", NULL);
    g_autofree char *kernel_headers =
        g_strconcat("/usr/include/", architecture, "-linux-gnu", NULL);
    Step *step = toolchain_compiler(tools);

    step_add(step, "-pipe", "-O2", "-w", "-D_GNU_SOURCE", "-c", source, "-o", object, NULL);
    step_add_all(step, prefix, (char *[]){"src", "arch", own_headers, NULL});
    step_add_all(step, "-I", toolchain_options(tools)->include_folders);
    /* musl's wrapper hides the kernel's headers along with glibc's. */
    step_add(step, "-idirafter", kernel_headers, "-idirafter", "/usr/include", NULL);
    return step;
}

static gboolean compile_source(Toolchain *tools, gboolean with_libpfm, GStrvBuilder *objects,
                               GError **error)
{
    g_autoptr(GPtrArray) steps = steps_new();

    for (const struct asset *asset = latput_assets; asset->name; asset++) {
        g_autofree char *path = NULL;
        if (!g_str_has_prefix(asset->name, "src/") && !g_str_has_prefix(asset->name, "arch/"))
            continue;
        if (!unpack(asset, toolchain_folder(tools), &path, error))
            return FALSE;
        if (is_compiled(tools, asset->name, with_libpfm)) {
            g_autofree char *object = toolchain_path(tools, ".o");
            g_ptr_array_add(steps, compile_step(tools, path, object));
            g_strv_builder_add(objects, object);
        }
    }
    if (!toolchain_run(tools, steps, error))
        return FALSE;
    for (guint i = 0; i < steps->len; i++)
        if (!((Step *)steps->pdata[i])->succeeded) {
            toolchain_blame(tools, steps->pdata[i], error);
            g_prefix_error(error, "this compiler cannot build latput's runtime: ");
            return FALSE;
        }
    return TRUE;
}

char **runtime_link_arguments(Toolchain *tools, gboolean with_libpfm, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *archive = NULL;

    g_strv_builder_add(arguments, "-Wl,-u,latput_runner_main,--defsym=main=latput_runner_main");
    /* The runner refers to its loader only weakly, since a static program can have none. */
    if (!toolchain_is_static(tools))
        g_strv_builder_add(arguments, "-Wl,-u,latput_load");
    if (toolchain_shares_libc(tools) &&
        !(toolchain_is_static(tools) && strlen(RUNNER_LDFLAGS) > 0)) {
        g_auto(GStrv) flags = g_strsplit(RUNNER_LDFLAGS, " ", -1);
        if (!unpack(asset_find("stripped-librunner.a"), toolchain_folder(tools), &archive, error))
            return NULL;
        g_strv_builder_add(arguments, archive);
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
