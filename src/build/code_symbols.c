/* Keeps the symbols of the user's files apart from each other's, from libc's and from ours. */
#include "base/text.h"
#include "build/code.h"
#include "build/code_files.h"

#include <dlfcn.h>
#include <stdio.h>

gboolean code_is_in_libc(const char *symbol)
{
    static void *libm;
    libm = libm ? libm : dlopen("libm.so.6", RTLD_LAZY);
    return dlsym(libm, symbol) != NULL;
}

/* Such a definition would replace one that the runner relies on. A leading underscore stands for
 * the inner names of a static libc and of libgcc; C++ names start with _Z. */
static gboolean is_reserved(const char *symbol)
{
    return g_str_equal(symbol, "main") || g_str_has_prefix(symbol, "pfm_") ||
           (g_str_has_prefix(symbol, "latput_") && !g_str_has_prefix(symbol, SHIM_PREFIX)) ||
           (symbol[0] == '_' && symbol[1] != 'Z') || code_is_in_libc(symbol);
}

static guint flags_of(const struct file *file, const char *symbol)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(file->symbols.defined, symbol));
}

/* As a linker sees it: an object's definition beats a library's, and both beat a weak one. */
static int strength(const struct file *file, const char *symbol)
{
    guint flags = flags_of(file, symbol);
    return !flags                  ? 0
           : flags & SYMBOL_WEAK   ? 1
           : file->is_library      ? 2
           : file->kind == ARCHIVE ? 3
                                   : 4;
}

gboolean code_is_qualified(const Code *code, const struct file *file, const char *symbol)
{
    for (char **name = code->functions; name && *name; name++)
        if (g_str_equal(code_symbol_of(*name), symbol) && code_file_of(code, *name) == file)
            return TRUE;
    return FALSE;
}

struct file *code_owner_of(const Code *code, const char *symbol)
{
    struct file *owner = NULL;

    for (guint i = 0; i < code->files->len; i++)
        if (strength(file_at(code, i), symbol) > (owner ? strength(owner, symbol) : 0))
            owner = file_at(code, i);
    return owner;
}

static const char *name_in(const struct file *file, const char *symbol)
{
    const char *new_name = g_hash_table_lookup(file->new_names, symbol);
    return new_name ? new_name : symbol;
}

/* The owner of a symbol keeps the name, so that --init and other files can use it. NAMES is NULL
 * where the linker may choose among several definitions. */
static void choose_names(const Code *code, struct file *file, char **names)
{
    static guint count;
    GHashTableIter symbols;
    char *symbol;

    count++;
    g_hash_table_iter_init(&symbols, file->symbols.defined);
    while (g_hash_table_iter_next(&symbols, (gpointer *)&symbol, NULL))
        if (is_reserved(symbol) || (names && (code_owner_of(code, symbol) != file ||
                                              (code_is_qualified(code, file, symbol) &&
                                               g_strv_contains((const char **)names, symbol)))))
            g_hash_table_insert(file->new_names, symbol,
                                g_strdup_printf("latput_user_%u_%s", count, symbol));
}

/* A file's own definitions come first; what it only uses goes to the owner. */
static GString *list_renames(const Code *code, const struct file *file)
{
    GString *renames = g_string_new(NULL);
    GHashTableIter symbols;
    char *symbol, *new_name;

    g_hash_table_iter_init(&symbols, file->new_names);
    while (g_hash_table_iter_next(&symbols, (gpointer *)&symbol, (gpointer *)&new_name))
        g_string_append_printf(renames, "%s %s\n", symbol, new_name);
    g_hash_table_iter_init(&symbols, file->symbols.used);
    while (g_hash_table_iter_next(&symbols, (gpointer *)&symbol, NULL)) {
        const struct file *owner = flags_of(file, symbol) ? NULL : code_owner_of(code, symbol);
        if (owner && name_in(owner, symbol) != symbol && !code_is_qualified(code, owner, symbol))
            g_string_append_printf(renames, "%s %s\n", symbol, name_in(owner, symbol));
    }
    return renames;
}

/* Gives FILE a copy of its object with the new names, if there are any or if it is ALIGNED. */
static gboolean rewrite(const Code *code, struct file *file, gboolean aligned, GError **error)
{
    g_autoptr(GString) renames = list_renames(code, file);

    if (file->kind == SHARED || !file->symbols.is_known || (renames->len == 0 && !aligned))
        return TRUE;
    g_autofree char *list = toolchain_path(code->tools, ".names");
    g_autofree char *copy = toolchain_path(code->tools, file->kind == ARCHIVE ? ".a" : ".o");
    g_autoptr(Step) step = toolchain_objcopy(code->tools, error);
    g_string_prepend(renames, "# old new\n");
    if (!step || !toolchain_write(list, renames->str, renames->len, error))
        return FALSE;
    step_add(step, "--redefine-syms", list, file->object, copy, NULL);
    /* Every file's code starts a page, so that none is favoured by where it happens to land. */
    if (aligned)
        step_add(step, "--set-section-alignment", ".text=4096", NULL);
    if (!step_run(step, toolchain_folder(code->tools), error))
        return FALSE;
    g_free(file->object);
    file->object = g_steal_pointer(&copy);
    return step->succeeded || bad_input(error, "%s: %.400s", file->path, step->output);
}

static void read_symbols(struct file *file)
{
    file->symbols = symbols_read(file->object);
    file->new_names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

gboolean code_adopt(const Code *code, struct file *file, GError **error)
{
    read_symbols(file);
    choose_names(code, file, NULL);
    return rewrite(code, file, FALSE, error);
}

static gboolean check_compiled(const Code *code, GError **error)
{
    for (guint i = 0, next = 0; i < code->files->len; i++) {
        const Step *step = file_at(code, i)->kind < OBJECT ? code->steps->pdata[next++] : NULL;
        if (step && !step->succeeded)
            return bad_input(error, "%s does not compile:\n%.4000s", file_at(code, i)->path,
                             step->output);
        if (step && *step->output)
            fprintf(stderr, "%s\n", step->output);
    }
    return TRUE;
}

gboolean code_finish(Code *code, char **names, GError **error)
{
    /* Files that are timed against each other may well define the same helpers. */
    gboolean has_rivals =
        code->functions && (code->functions[1] || strchr(code->functions[0], ':'));

    if (!check_compiled(code, error))
        return FALSE;
    for (guint i = 0; i < code->files->len; i++)
        read_symbols(file_at(code, i));
    for (guint i = 0; i < code->files->len; i++)
        if (file_at(code, i)->kind != SHARED)
            choose_names(code, file_at(code, i), has_rivals ? names : NULL);
    for (guint i = 0; i < code->files->len; i++)
        if (!rewrite(code, file_at(code, i), has_rivals && !file_at(code, i)->is_library, error))
            return FALSE;
    return TRUE;
}

static gboolean find_home(const Code *code, const char *name, const struct file **home,
                          GError **error)
{
    const char *symbol = code_symbol_of(name);
    const struct file *equal = NULL;

    *home = code_file_of(code, name);
    if (*home && !flags_of(*home, symbol)) {
        g_autofree gpointer *known = g_hash_table_get_keys_as_array((*home)->symbols.defined, NULL);
        g_autofree char *hint = text_suggest(symbol, (const char **)known);
        return bad_input(error, "%s has no global symbol '%s'%s", (*home)->path, symbol, hint);
    }
    for (guint i = 0, best = 0; symbol == name && i < code->files->len; i++) {
        const struct file *file = file_at(code, i);
        guint own = code_is_qualified(code, file, symbol) ? 0 : strength(file, symbol);
        if (own > best)
            *home = file, best = own, equal = NULL;
        else if (own == best && own > 2)
            equal = file;
    }
    return !equal || bad_input(error, "both %s and %s define '%s'; choose with -f FILE:%s",
                               (*home)->path, equal->path, symbol, symbol);
}

/* Whether a function that is in none of the files is sure to be that of our own libc or libm. */
static gboolean falls_to_libc(const Code *code, const char *symbol)
{
    gboolean all_known = code->libraries->len == 0 && !toolchain_always_links(code->tools);

    for (guint i = 0; i < code->files->len; i++)
        all_known &= file_at(code, i)->symbols.is_known;
    return all_known && code_is_in_libc(symbol);
}

gboolean code_locate(const Code *code, const char *name, Location *location, GError **error)
{
    const char *symbol = code_symbol_of(name);
    const struct file *home;

    if (!find_home(code, name, &home, error))
        return FALSE;
    *location = (Location){symbol, .is_sought = !home && !falls_to_libc(code, symbol)};
    if (home)
        *location = (Location){name_in(home, symbol), home->path,
                               home->kind == SHARED ? home->object : NULL,
                               (flags_of(home, symbol) & SYMBOL_INDIRECT) != 0};
    return TRUE;
}
