/* Keeps the symbols of the user's files apart from each other's and from libc's. */
#include "base/error.h"
#include "base/text.h"
#include "harness/code_files.h"

#include <dlfcn.h>

void target_free(gpointer any)
{
    Target *target = any;
    g_free(target->name);
    g_free(target->symbol);
    g_free(target->library);
    g_free(target);
}

/* Such a symbol in the user's code would replace the one that the worker itself relies on. */
static gboolean is_in_libc(const char *symbol)
{
    static void *libm;
    libm = libm ? libm : dlopen("libm.so.6", RTLD_LAZY);
    return dlsym(libm, symbol) != NULL;
}

gboolean code_may_clash(const Code *code, char **names)
{
    gboolean clash = code->functions && g_strv_length(code->functions) > 1;
    for (char **name = names; *name; name++)
        clash |= code_symbol_of(*name) != *name || is_in_libc(*name);
    return clash && code->files->len > 0;
}

/* Runs a binutil that STEP names on FILE. */
static gboolean run_on(const Code *code, Step *step, const struct file *file, GError **error)
{
    if (!step_run(step, toolchain_folder(code->tools), error))
        return FALSE;
    return step->succeeded || bad_input(error, "%s: %.400s", file->path, step->output);
}

static gboolean list_symbols(const Code *code, struct file *file, GError **error)
{
    g_autoptr(Step) step = toolchain_binutil(code->tools, "nm", error);

    if (!step)
        return FALSE;
    step_add(step, "-P", "--defined-only", file->kind == SHARED ? "-D" : "-g", file->object, NULL);
    if (!run_on(code, step, file, error))
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(step->output, "\n", -1);
    for (char **line = lines; *line; line++) {
        size_t length = strcspn(*line, " @");
        if (length > 0 && (*line)[length] && !strchr(*line, ':'))
            g_hash_table_insert(file->defined, g_strndup(*line, length), g_strndup(*line, length));
    }
    return TRUE;
}

static struct file *first_definer(const Code *code, const char *symbol)
{
    for (guint i = 0; i < code->files->len; i++)
        if (!file_at(code, i)->only_loaded &&
            g_hash_table_contains(file_at(code, i)->defined, symbol))
            return file_at(code, i);
    return NULL;
}

/* Whether FILE's SYMBOL is asked for as FILE:SYMBOL, in which case SYMBOL alone means another. */
static gboolean is_qualified(const Code *code, const struct file *file, const char *symbol)
{
    for (char **name = code->functions; name && *name; name++)
        if (g_str_equal(code_symbol_of(*name), symbol) && code_file_of(code, *name) == file)
            return TRUE;
    return FALSE;
}

/* The first file to define a symbol keeps the name, so that --init and other files can use it. */
static void choose_names(Code *code, guint index, char **names)
{
    struct file *file = file_at(code, index);
    GHashTableIter symbols;
    char *symbol;

    g_hash_table_iter_init(&symbols, file->defined);
    while (g_hash_table_iter_next(&symbols, (gpointer *)&symbol, NULL)) {
        gboolean clashes =
            first_definer(code, symbol) != file || is_in_libc(symbol) ||
            (is_qualified(code, file, symbol) && g_strv_contains((const char **)names, symbol));
        if (clashes && file->kind == SHARED)
            file->only_loaded = TRUE;
        else if (clashes)
            g_hash_table_iter_replace(&symbols, g_strdup_printf("latput_%u_%s", index, symbol));
    }
}

/* A file's own definitions come first; what it only uses goes to the first file that has it. */
static GString *list_renames(const Code *code, const struct file *file)
{
    GString *renames = g_string_new("# old new\n");

    for (guint i = 0; i < code->files->len; i++) {
        const struct file *owner = file_at(code, i);
        GHashTableIter symbols;
        char *old_name, *new_name;
        g_hash_table_iter_init(&symbols, owner->defined);
        while (g_hash_table_iter_next(&symbols, (gpointer *)&old_name, (gpointer *)&new_name))
            if (!g_str_equal(old_name, new_name) &&
                (owner == file ||
                 (!g_hash_table_contains(file->defined, old_name) &&
                  first_definer(code, old_name) == owner && !is_qualified(code, owner, old_name))))
                g_string_append_printf(renames, "%s %s\n", old_name, new_name);
    }
    return renames;
}

static gboolean rewrite(Code *code, struct file *file, GError **error)
{
    g_autoptr(GString) renames = list_renames(code, file);
    g_autofree char *list = toolchain_path(code->tools, ".names");
    g_autofree char *copy =
        toolchain_path(code->tools, g_str_has_suffix(file->object, ".a") ? ".a" : ".o");
    g_autoptr(Step) step = toolchain_binutil(code->tools, "objcopy", error);

    if (!step || !toolchain_write(list, renames->str, renames->len, error))
        return FALSE;
    /* Every file's code starts a page, so that none is favoured by where it happens to land. */
    step_add(step, "--redefine-syms", list, "--set-section-alignment", ".text=4096", file->object,
             copy, NULL);
    if (!run_on(code, step, file, error))
        return FALSE;
    g_free(file->object);
    file->object = g_steal_pointer(&copy);
    return TRUE;
}

gboolean code_separate(Code *code, char **names, GError **error)
{
    for (guint i = 0; i < code->files->len; i++)
        if (!list_symbols(code, file_at(code, i), error))
            return FALSE;
    for (guint i = 0; i < code->files->len; i++)
        choose_names(code, i, names);
    for (guint i = 0; i < code->files->len; i++)
        if (file_at(code, i)->kind != SHARED && !rewrite(code, file_at(code, i), error))
            return FALSE;
    return TRUE;
}

static gboolean find_home(const Code *code, const char *name, const struct file **home,
                          GError **error)
{
    const char *symbol = code_symbol_of(name);

    *home = code_file_of(code, name);
    if (*home && !g_hash_table_contains((*home)->defined, symbol)) {
        g_autofree gpointer *known = g_hash_table_get_keys_as_array((*home)->defined, NULL);
        g_autofree char *hint = text_suggest(symbol, (const char **)known);
        return bad_input(error, "%s has no global symbol '%s'%s", (*home)->path, symbol, hint);
    }
    for (guint i = 0; symbol == name && i < code->files->len; i++) {
        const struct file *file = file_at(code, i);
        if (!g_hash_table_contains(file->defined, symbol) || is_qualified(code, file, symbol))
            continue;
        if (*home)
            return bad_input(error, "both %s and %s define '%s'; choose with -f FILE:%s",
                             (*home)->path, file->path, symbol, symbol);
        *home = file;
    }
    return TRUE;
}

Target *code_target(const Code *code, const char *name, GError **error)
{
    const struct file *home;

    if (!find_home(code, name, &home, error))
        return NULL;
    Target *target = g_new(Target, 1);
    *target =
        (Target){g_strdup(name),
                 g_strdup(home ? g_hash_table_lookup(home->defined, code_symbol_of(name)) : name),
                 home && home->kind == SHARED ? g_strdup(home->object) : NULL};
    return target;
}
