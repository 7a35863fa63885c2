#include "harness/code.h"

#include "base/error.h"
#include "base/text.h"
#include "harness/quote.h"
#include "workload/syntax.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum kind { NOT_CODE, C_SOURCE, ASSEMBLY, NASM, OBJECT, SHARED };

struct file {
    char *path;   /* as the user gave it */
    char *object; /* what the linker gets */
    enum kind kind;
    Step *compile;       /* borrowed, until code_check */
    GHashTable *defined; /* each global symbol: its name in the program. Empty until separated. */
    gboolean only_loaded;
    char *alias; /* of a shared library, under its soname */
};

struct code {
    Toolchain *tools;
    GPtrArray *files;
    char **functions;
};

void target_free(gpointer any)
{
    Target *target = any;
    g_free(target->name);
    g_free(target->symbol);
    g_free(target->library);
    g_free(target);
}

static enum kind kind_of(const char *path)
{
    static const char *const patterns[] = {[C_SOURCE] = "\\.c$",
                                           [ASSEMBLY] = "\\.[Ss]$",
                                           [NASM] = "\\.n?asm$",
                                           [OBJECT] = "\\.[oa]$",
                                           [SHARED] = "\\.so(\\.\\d+)*$"};
    for (enum kind kind = C_SOURCE; kind <= SHARED; kind++)
        if (g_regex_match_simple(patterns[kind], path, G_REGEX_RAW, 0))
            return kind;
    return NOT_CODE;
}

gboolean code_is_file_name(const char *operand)
{
    return kind_of(operand) != NOT_CODE;
}

static void file_free(gpointer any)
{
    struct file *file = any;
    g_free(file->path);
    g_free(file->object);
    g_free(file->alias);
    g_hash_table_unref(file->defined);
    g_free(file);
}

static struct file *file_at(const Code *code, guint index)
{
    return code->files->pdata[index];
}

static struct file *find_file(const Code *code, const char *path)
{
    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < code->files->len; i++) {
        g_autofree char *known = g_canonicalize_filename(file_at(code, i)->path, NULL);
        if (g_str_equal(known, wanted))
            return file_at(code, i);
    }
    return NULL;
}

static gboolean add_file(Code *code, const char *path, GError **error)
{
    if (find_file(code, path))
        return TRUE;
    if (access(path, R_OK) != 0)
        return bad_input(error, "%s: %s", path, g_strerror(errno));
    if (!code_is_file_name(path))
        return bad_input(error, "%s: code must be a .c, .S, .s, .asm, .o, .a or .so file", path);
    struct file *file = g_new(struct file, 1);
    *file =
        (struct file){g_strdup(path), .kind = kind_of(path),
                      .defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    file->object = file->kind < OBJECT ? toolchain_path(code->tools, ".o")
                                       : g_canonicalize_filename(path, NULL);
    g_ptr_array_add(code->files, file);
    return TRUE;
}

static const char *symbol_of(const char *name)
{
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

/* The file that NAME gives before its symbol, if any. */
static struct file *file_of(const Code *code, const char *name)
{
    g_autofree char *path =
        symbol_of(name) == name ? NULL : g_strndup(name, symbol_of(name) - name - 1);
    return path ? find_file(code, path) : NULL;
}

Code *code_new(Toolchain *tools, char **files, char **functions, GError **error)
{
    g_autoptr(Code) code = g_new(Code, 1);

    *code = (Code){tools, g_ptr_array_new_with_free_func(file_free), functions};
    for (char **path = files; path && *path; path++)
        if (!add_file(code, *path, error))
            return NULL;
    for (char **name = functions; name && *name; name++) {
        const char *symbol = symbol_of(*name);
        g_autofree char *path = symbol == *name ? NULL : g_strndup(*name, symbol - *name - 1);
        if (!syntax_is_identifier(symbol)) {
            bad_input(error, "-f takes SYMBOL or FILE:SYMBOL, not '%s'", *name);
            return NULL;
        }
        if (path && !add_file(code, path, error))
            return NULL;
    }
    return g_steal_pointer(&code);
}

void code_free(Code *code)
{
    if (!code)
        return;
    g_ptr_array_unref(code->files);
    g_free(code);
}

static Step *compile_step(const Code *code, const struct file *file, char **c_flags)
{
    const ToolchainOptions *options = toolchain_options(code->tools);
    /* A name must not pass for an option. */
    g_autofree char *source = g_strconcat(strchr("-@", *file->path) ? "./" : "", file->path, NULL);
    g_autofree char *folder = g_path_get_dirname(source);
    Step *step = file->kind == NASM ? step_new() : toolchain_compiler_with_flags(code->tools);

    if (file->kind == NASM) {
        step_add(step, "nasm", "-f", "elf64", "-I", folder, NULL);
        step_add_all(step, "-I", options->include_folders);
        step_add_all(step, "-D", options->defines);
    } else {
        step_add_all(step, "", file->kind == C_SOURCE ? c_flags : NULL);
        step_add(step, "-c", NULL);
    }
    step_add(step, source, "-o", file->object, NULL);
    return step;
}

void code_add_steps(Code *code, char **c_flags, GPtrArray *steps)
{
    for (guint i = 0; i < code->files->len; i++) {
        struct file *file = file_at(code, i);
        if (file->kind < OBJECT)
            g_ptr_array_add(steps, file->compile = compile_step(code, file, c_flags));
    }
}

gboolean code_check(Code *code, GError **error)
{
    for (guint i = 0; i < code->files->len; i++) {
        const Step *step = g_steal_pointer(&file_at(code, i)->compile);
        if (step && !step->succeeded)
            return bad_input(error, "%s does not compile:\n%.4000s", file_at(code, i)->path,
                             step->output);
        if (step && *step->output)
            fprintf(stderr, "%s\n", step->output);
    }
    return TRUE;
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
        clash |= symbol_of(*name) != *name || is_in_libc(*name);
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
        if (g_str_equal(symbol_of(*name), symbol) && file_of(code, *name) == file)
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
    const char *symbol = symbol_of(name);

    *home = file_of(code, name);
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
    *target = (Target){g_strdup(name),
                       g_strdup(home ? g_hash_table_lookup(home->defined, symbol_of(name)) : name),
                       home && home->kind == SHARED ? g_strdup(home->object) : NULL};
    return target;
}

/* The loader looks for a library by its soname, and would find the system's first, or none. */
static gboolean alias_soname(Code *code, struct file *file, GError **error)
{
    g_autoptr(Step) step = toolchain_binutil(code->tools, "objdump", error);
    char soname[256] = "";

    if (!step)
        return FALSE;
    step_add(step, "-p", file->object, NULL);
    if (!step_run(step, toolchain_folder(code->tools), error))
        return FALSE;
    const char *entry = strstr(step->output, " SONAME ");
    if (entry && sscanf(entry, " SONAME %255[^/\n]", soname) == 1)
        file->alias = g_build_filename(toolchain_folder(code->tools), soname, NULL);
    else
        file->alias = g_strdup(file->object);
    return !*soname || symlink(file->object, file->alias) == 0 || errno == EEXIST ||
           bad_input(error, "%s: %s", file->alias, g_strerror(errno));
}

gboolean code_link_into(Code *code, Worker *worker, GError **error)
{
    for (guint i = 0; i < code->files->len; i++) {
        struct file *file = file_at(code, i);
        json_object_set_new_nocheck(worker->files, file->object, quote_json_string(file->path));
        if (file->only_loaded)
            continue;
        worker_link_with(worker, file->object);
        if (file->kind != SHARED)
            continue;
        if (!file->alias && !alias_soname(code, file, error))
            return FALSE;
        json_object_set_new_nocheck(worker->files, file->alias, quote_json_string(file->path));
        g_autofree char *folder = g_path_get_dirname(file->object);
        g_autofree char *search = g_strconcat("-Wl,--disable-new-dtags,-rpath,$ORIGIN",
                                              strchr(folder, ',') ? NULL : ":", folder, NULL);
        worker_link_with(worker, search);
    }
    return TRUE;
}
