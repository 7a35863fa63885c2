/* Keeps the symbols of the user's files apart from each other's, from libc's and from ours, and
 * brings the files to a runner: linked into a program, or as a library to load. */
#include "base/text.h"
#include "build/code.h"
#include "build/cxx.h"
#include "build/statics.h"
#include "build/system_libraries.h"
#include "build/undefined.h"

#include <errno.h>
#include <unistd.h>

enum strength { UNDEFINED, WEAK, IN_LIBRARY, IN_ARCHIVE, IN_OBJECT };

/* Such a definition would replace one that the runner relies on. A leading underscore stands for
 * the inner names of a static libc and of libgcc; C++ names start with _Z. */
static gboolean is_reserved(const char *symbol)
{
    return g_str_equal(symbol, "main") || g_str_has_prefix(symbol, "pfm_") ||
           (g_str_has_prefix(symbol, "latput_") && !g_str_has_prefix(symbol, SHIM_PREFIX)) ||
           (symbol[0] == '_' && symbol[1] != 'Z') || system_defines(symbol);
}

/* As a linker sees it: an object's definition beats a library's, and both beat a weak one. */
static enum strength strength(const CodeFile *file, const char *name)
{
    const Symbol *symbol = file ? object_symbol(file->contents, name) : NULL;

    return !symbol                                             ? UNDEFINED
           : GELF_ST_BIND(symbol->entry.st_info) != STB_GLOBAL ? WEAK
           : file->is_library                                  ? IN_LIBRARY
           : file->kind == CODE_ARCHIVE                        ? IN_ARCHIVE
                                                               : IN_OBJECT;
}

gboolean code_is_qualified(const Code *code, const CodeFile *file, const char *symbol)
{
    for (char **name = code->functions; name && *name; name++)
        if (g_str_equal(code_symbol_of(*name), symbol) && code_file_of(code, *name) == file)
            return TRUE;
    return FALSE;
}

static const CodeFile *owner_of(const Code *code, const char *symbol)
{
    const CodeFile *owner = NULL;

    FOR_EACH_FILE (file, code)
        if (strength(file, symbol) > strength(owner, symbol))
            owner = file;
    return owner;
}

GPtrArray *code_owners(const Code *code, const char *symbol)
{
    const CodeFile *owner = owner_of(code, symbol);
    GPtrArray *owners = g_ptr_array_new();

    FOR_EACH_FILE (file, code)
        if (file == owner || (strength(file, symbol) > IN_LIBRARY &&
                              strength(file, symbol) == strength(owner, symbol)))
            g_ptr_array_add(owners, file);
    return owners;
}

/* The other file, if any, that USER's use of SYMBOL reaches. Its own definitions come first. */
static const CodeFile *provider_of(const Code *code, const CodeFile *user, const char *symbol)
{
    const CodeFile *owner = strength(user, symbol) ? NULL : owner_of(code, symbol);
    return owner && !code_is_qualified(code, owner, symbol) ? owner : NULL;
}

const char *code_name_in(const CodeFile *file, const char *symbol)
{
    const char *new_name = file ? g_hash_table_lookup(file->new_names, symbol) : NULL;
    return new_name ? new_name : symbol;
}

void code_rename(CodeFile *file, const char *symbol)
{
    g_hash_table_insert(file->new_names, (char *)text_intern(symbol),
                        g_strdup_printf("latput_user_%u_%s", file->number, symbol));
}

/* A shared library calls it, as the C++ runtime does a replaced allocator. Each build's stays weak,
 * so that a program takes its own. */
static gboolean is_needed_by_name(const Code *code, const char *symbol)
{
    gboolean is_so = g_str_has_prefix(symbol, "_Znw") || g_str_has_prefix(symbol, "_Zna") ||
                     g_str_has_prefix(symbol, "_Zdl") || g_str_has_prefix(symbol, "_Zda");

    FOR_EACH_FILE (file, code)
        is_so = is_so || (file->kind == CODE_SHARED &&
                          g_ptr_array_find(file->contents->needed, symbol, NULL));
    return is_so;
}

static guint new_number(void)
{
    static guint count;
    return ++count;
}

/* The linker keeps only the first group of sections with such a name: a C++ constructor's. */
static void rename_groups(CodeFile *file)
{
    GHashTableIter locals;
    char *name;

    g_hash_table_iter_init(&locals, file->contents->locals);
    while (g_hash_table_iter_next(&locals, (gpointer *)&name, NULL))
        if (g_str_has_prefix(name, "_Z") && (strstr(name, "C5") || strstr(name, "D5")))
            code_rename(file, name);
}

/* The owner of a symbol keeps the name, so that --init and other files can use it. Without rivals,
 * the linker may choose among several definitions. */
static void choose_names(const Code *code, CodeFile *file, gboolean among_rivals)
{
    file->number = code->is_one_of_several && !among_rivals ? code->number : new_number();
    file->new_names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (const char **symbol = file->contents->defined; *symbol && file->kind != CODE_SHARED;
         symbol++)
        if (is_reserved(*symbol) ||
            (code->is_one_of_several && !g_str_has_prefix(*symbol, SHIM_PREFIX) &&
             !is_needed_by_name(code, *symbol)) ||
            (among_rivals && (owner_of(code, *symbol) != file ||
                              (code_is_qualified(code, file, *symbol) &&
                               g_strv_contains((const char **)code->functions, *symbol)))))
            code_rename(file, *symbol);
    if (among_rivals || code->is_one_of_several)
        rename_groups(file);
}

/* A list for objcopy of the names that its exposed statics get. */
static const char *list_exposed(Toolchain *tools, const CodeFile *file)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < file->exposed->len; i++)
        g_string_append_printf(names, "%s\n", code_name_in(file, file->exposed->pdata[i]));
    return toolchain_source(tools, ".names", names->str);
}

/* Gives FILE a copy of its object with the new names, if there are any or if it is ALIGNED. */
static gboolean rewrite(const Code *code, CodeFile *file, gboolean aligned, GError **error)
{
    Toolchain *tools = code->tools;
    g_autoptr(GString) renames = g_string_new(NULL);
    GHashTableIter own;
    char *old_name, *new_name;

    g_hash_table_iter_init(&own, file->new_names);
    while (g_hash_table_iter_next(&own, (gpointer *)&old_name, (gpointer *)&new_name))
        g_string_append_printf(renames, "%s %s\n", old_name, new_name);
    for (const char **symbol = file->contents->used; *symbol; symbol++) {
        const char *name = code_name_in(provider_of(code, file, *symbol), *symbol);
        if (name != *symbol)
            g_string_append_printf(renames, "%s %s\n", *symbol, name);
    }
    if (file->kind == CODE_SHARED || !file->contents->is_known ||
        (renames->len == 0 && !aligned && !code->is_one_of_several))
        return TRUE;

    const char *list =
        toolchain_source(tools, ".names", g_string_prepend(renames, "# old new\n")->str);
    const char *copy =
        toolchain_path(tools, toolchain_name(tools, file->kind == CODE_ARCHIVE ? ".a" : ".o"));
    Step *step = toolchain_step(tools, (char *[]){(char *)tools->objcopy, NULL}, NULL);
    step_add(step, "--redefine-syms", list, file->object, copy, NULL);
    if (file->exposed && file->exposed->len > 0)
        step_add(step, "--globalize-symbols", list_exposed(tools, file), NULL);
    for (const char **symbol = file->contents->defined; *symbol && code->is_one_of_several;
         symbol++)
        if (is_needed_by_name(code, *symbol))
            step_add(step, "--weaken-symbol", *symbol, NULL);
    /* Every file's code starts a page, so that none is favoured by where it happens to land. */
    if (aligned)
        step_add(step, "--set-section-alignment", ".text=4096", NULL);
    file->object = copy;
    return toolchain_run(tools, error) &&
           (step->succeeded || bad_input(error, "%s: %.400s", file->path, step->output));
}

/* Files that are timed against each other may well define the same helpers. */
static gboolean has_rivals(const Code *code)
{
    return code->functions && (code->functions[1] || code_path_of(code->functions[0]));
}

void code_choose_names(Code *code)
{
    code->number = new_number();
    FOR_EACH_FILE (file, code)
        choose_names(code, file, has_rivals(code));
}

gboolean code_finish(Code *code, GError **error)
{
    if (!statics_keep(code, error))
        return FALSE;
    /* Builds have their own way to the same addresses. */
    const gboolean aligns = has_rivals(code) && (!code->is_one_of_several || code->functions[1]);
    FOR_EACH_FILE (file, code)
        if (!rewrite(code, file, aligns && !file->is_library, error))
            return FALSE;
    return TRUE;
}

gboolean code_find_global(const Code *code, const char *name, CodeFile **home, GError **error)
{
    const char *symbol = code_symbol_of(name);
    const CodeFile *equal = NULL;

    if ((*home = code_file_of(code, name))) {
        *home = strength(*home, symbol) ? *home : NULL;
        return TRUE;
    }
    FOR_EACH_FILE (file, code) {
        enum strength own =
            code_is_qualified(code, file, symbol) ? UNDEFINED : strength(file, symbol);
        if (own > strength(*home, symbol))
            *home = file, equal = NULL;
        else if (*home && own == strength(*home, symbol) && own > IN_LIBRARY)
            equal = file;
    }
    return !equal || bad_input(error, "both %s and %s define '%s'; choose with -f FILE:%s",
                               (*home)->path, equal->path, symbol, symbol);
}

static gboolean uses_from(const Code *code, const CodeFile *user, const CodeFile *provider)
{
    for (const char **symbol = user->contents->used; *symbol; symbol++)
        if (provider_of(code, user, *symbol) == provider &&
            !(user->kind == CODE_SHARED && system_defines(*symbol)))
            return TRUE;
    return FALSE;
}

/* A shared library that is only loaded keeps its symbols to itself. Code that we could not read may
 * need any -l library. */
static gboolean must_be_linked(const Code *code, const CodeFile *file, const CodeFile *shim)
{
    gboolean linked = file->kind != CODE_SHARED || !file->contents->is_known ||
                      (file->is_library && !code_is_all_known(code)) ||
                      (shim && uses_from(code, shim, file));

    FOR_EACH_FILE (other, code)
        linked = linked || uses_from(code, other, file) || uses_from(code, file, other);
    return linked;
}

/* Whether USER means a shared library's definition, perhaps its own, of a name that libc has too.
 */
static gboolean overrides_libc(const Code *code, const CodeFile *user)
{
    for (const char **symbol = user->contents->used; *symbol; symbol++) {
        const CodeFile *home = strength(user, *symbol) ? user : provider_of(code, user, *symbol);
        if (home && home->kind == CODE_SHARED && system_defines(*symbol))
            return TRUE;
    }
    return FALSE;
}

/* The first library to define a name serves the whole program, the runner included. */
static gboolean libc_can_come_first(const Code *code, const CodeFile *shim)
{
    gboolean can = code_is_all_known(code) && !(shim && overrides_libc(code, shim));

    FOR_EACH_FILE (file, code)
        can = can && !(must_be_linked(code, file, shim) && overrides_libc(code, file));
    return can;
}

/* The loader looks for a library by its soname, and would find the system's first, or none. */
static gboolean link_shared(const Code *code, const CodeFile *file, const CodeFile *shim,
                            Program *program, GError **error)
{
    const char *soname = file->contents->soname;
    g_autofree char *folder = g_path_get_dirname(file->object);

    program_add(program, libc_can_come_first(code, shim) ? "-Wl,--no-as-needed,-lm,-lc"
                                                         : "-Wl,--no-as-needed");
    if (!strchr(folder, ','))
        program_add(program, text_format("-Wl,-rpath-link,%s", folder));
    if (!soname || strchr(soname, '/'))
        return TRUE;
    const char *alias = toolchain_path(code->tools, soname);
    return symlink(file->object, alias) == 0 || errno == EEXIST ||
           bad_input(error, "%s: %s", alias, g_strerror(errno));
}

/* A library that is only loaded can find what it lacks in the program. */
static gboolean add_undefined(const Code *code, const CodeFile *file, Program *program,
                              GError **error)
{
    const GPtrArray *needed = file->contents->needed;

    for (guint i = 0; i < needed->len && code->tools->shares_libc; i++)
        if (!system_defines(needed->pdata[i]))
            return undefined_ask_loader(code->tools, file->object, code->library_path,
                                        program->undefined, error);
    return TRUE;
}

gboolean code_link_into(const Code *code, Program *program, const char *shim_object, GError **error)
{
    g_auto(CodeFile) own = {"the code from the headers", .object = shim_object, CODE_OBJECT};
    CodeFile *shim = shim_object ? &own : NULL;

    if (shim) {
        shim->contents = object_open(shim->object);
        choose_names(code, shim, FALSE);
        if (!rewrite(code, shim, FALSE, error))
            return FALSE;
        program_add(program, shim->object);
    }
    FOR_EACH_FILE (file, code) {
        gboolean is_new = g_hash_table_insert(program->files, (char *)file->object,
                                              (char *)text_intern(file->path));
        if (!must_be_linked(code, file, shim)) {
            if (is_new && !add_undefined(code, file, program, error))
                return FALSE;
            continue;
        }
        if (file->kind == CODE_SHARED && !link_shared(code, file, shim, program, error))
            return FALSE;
        program_add(program, file->object);
    }
    for (guint i = 0; i < code->libraries->len; i++)
        program_add(program, code->libraries->pdata[i]);
    FOR_EACH_FILE (file, code)
        if (cxx_runtime_of(file))
            program_add(program, cxx_runtime_of(file));
    /* Libraries of one name differ between builds, so each program has its own path. */
    if (code->is_one_of_several && code->library_path)
        program_add(program, text_format("-Wl,--disable-new-dtags,-rpath,%s", code->library_path));
    return TRUE;
}

static gboolean is_self_contained(const Code *code)
{
    gboolean is_so = code_is_all_known(code) && !code->tools->always_links;

    FOR_EACH_FILE (file, code) {
        is_so &= file->kind <= CODE_OBJECT;
        for (const char **symbol = file->contents->used; is_so && *symbol; symbol++)
            is_so = owner_of(code, *symbol) != NULL;
    }
    return is_so;
}

const char *code_make_library(const Code *code, const GPtrArray *symbols)
{
    if (!is_self_contained(code))
        return NULL;
    Step *step = toolchain_compiler(code->tools, ".so");

    /* Its calls stay direct, its code starts a page, and what is not position-independent fails. */
    step_add(step, "-shared", "-nostdlib", "-fno-lto",
             "-Wl,-Bsymbolic,-z,separate-code,-z,text,-z,defs,-z,noexecstack", NULL);
    FOR_EACH_FILE (file, code)
        step_add(step, file->object, NULL);
    if (!toolchain_run(code->tools, NULL) || !step->succeeded)
        return NULL;
    g_autoptr(Object) library = object_open(step->product);
    for (guint i = 0; i < symbols->len; i++)
        if (!object_symbol(library, symbols->pdata[i]))
            return NULL;
    return step->product;
}
