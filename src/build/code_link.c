/* Brings the user's files to a runner: linked into a program, or as a library to load. */
#include "build/code.h"
#include "build/code_files.h"

#include <errno.h>
#include <unistd.h>

typedef struct file File;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, file_clear)

static gboolean uses_from(const Code *code, const struct file *user, const struct file *owner)
{
    GHashTableIter symbols;
    char *symbol;

    g_hash_table_iter_init(&symbols, user->symbols.used);
    while (g_hash_table_iter_next(&symbols, (gpointer *)&symbol, NULL))
        if (code_owner_of(code, symbol) == owner && !code_is_qualified(code, owner, symbol) &&
            !(user->kind == SHARED && code_is_in_libc(symbol)))
            return TRUE;
    return FALSE;
}

/* A shared library that is only loaded keeps its symbols to itself. */
static gboolean must_be_linked(const Code *code, const struct file *file, const struct file *shim)
{
    gboolean linked =
        file->kind != SHARED || !file->symbols.is_known || (shim && uses_from(code, shim, file));

    for (guint i = 0; i < code->files->len && !linked; i++)
        linked = file_at(code, i) != file && (uses_from(code, file_at(code, i), file) ||
                                              uses_from(code, file, file_at(code, i)));
    return linked;
}

/* The loader looks for a library by its soname, and would find the system's first, or none. */
static gboolean link_shared(const Code *code, const struct file *file, Program *program,
                            GError **error)
{
    const char *soname = file->symbols.soname;
    g_autofree char *folder = g_path_get_dirname(file->object);
    g_autofree char *search = g_strconcat(
        "-Wl,--no-as-needed", strchr(folder, ',') ? NULL : ",-rpath-link,", folder, NULL);

    program_add(program, search);
    if (!soname || strchr(soname, '/'))
        return TRUE;
    g_autofree char *alias = g_build_filename(toolchain_folder(code->tools), soname, NULL);
    return symlink(file->object, alias) == 0 || errno == EEXIST ||
           bad_input(error, "%s: %s", alias, g_strerror(errno));
}

gboolean code_link_into(Code *code, Program *program, const char *shim, GError **error)
{
    g_auto(File) own = {g_strdup("the code from the headers"), g_strdup(shim), OBJECT};

    if (shim) {
        if (!code_adopt(code, &own, error))
            return FALSE;
        program_add(program, own.object);
    }
    for (guint i = 0; i < code->files->len; i++) {
        const struct file *file = file_at(code, i);
        g_hash_table_insert(program->files, g_strdup(file->object), g_strdup(file->path));
        if (!must_be_linked(code, file, shim ? &own : NULL))
            continue;
        if (file->kind == SHARED && !link_shared(code, file, program, error))
            return FALSE;
        program_add(program, file->object);
    }
    for (guint i = 0; i < code->libraries->len; i++)
        program_add(program, code->libraries->pdata[i]);
    return TRUE;
}

static gboolean is_self_contained(const Code *code)
{
    gboolean is_so = code->libraries->len == 0 && !toolchain_always_links(code->tools);

    for (guint i = 0; i < code->files->len && is_so; i++) {
        const struct file *file = file_at(code, i);
        GHashTableIter symbols;
        char *symbol;
        is_so = file->kind <= OBJECT && file->symbols.is_known;
        g_hash_table_iter_init(&symbols, file->symbols.used);
        while (is_so && g_hash_table_iter_next(&symbols, (gpointer *)&symbol, NULL))
            is_so = code_owner_of(code, symbol) != NULL;
    }
    return is_so;
}

char *code_make_library(const Code *code, const GPtrArray *symbols)
{
    if (!is_self_contained(code))
        return NULL;
    g_autofree char *path = toolchain_path(code->tools, ".so");
    g_autoptr(Step) step = toolchain_compiler(code->tools);

    /* Its calls stay direct, its code starts a page, and what is not position-independent fails. */
    step_add(step, "-shared", "-nostdlib", "-fno-lto", "-s", "-o", path,
             "-Wl,-Bsymbolic,-z,separate-code,-z,text,-z,defs,-z,noexecstack", NULL);
    for (guint i = 0; i < code->files->len; i++)
        step_add(step, file_at(code, i)->object, NULL);
    if (!step_run(step, toolchain_folder(code->tools), NULL) || !step->succeeded)
        return NULL;
    g_auto(Symbols) exported = symbols_read(path);
    for (guint i = 0; i < symbols->len; i++)
        if (!g_hash_table_contains(exported.defined, symbols->pdata[i]))
            return NULL;
    return g_steal_pointer(&path);
}
