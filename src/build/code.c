#include "build/code.h"

#include "base/outputs.h"
#include "build/code_files.h"
#include "workload/syntax.h"

#include <errno.h>
#include <unistd.h>

static enum kind kind_of(const char *path)
{
    static const char *const patterns[] = {
        [C_SOURCE] = "\\.c$", [ASSEMBLY] = "\\.[Ss]$", [NASM] = "\\.n?asm$",
        [OBJECT] = "\\.o$",   [ARCHIVE] = "\\.a$",     [SHARED] = "\\.so(\\.\\d+)*$"};
    for (enum kind kind = C_SOURCE; kind <= SHARED; kind++)
        if (g_regex_match_simple(patterns[kind], path, G_REGEX_RAW, 0))
            return kind;
    return NOT_CODE;
}

gboolean code_is_file_name(const char *operand)
{
    return kind_of(operand) != NOT_CODE;
}

void file_clear(struct file *file)
{
    g_free(file->path);
    g_free(file->object);
    g_clear_pointer(&file->new_names, g_hash_table_unref);
    symbols_clear(&file->symbols);
}

static void file_free(gpointer file)
{
    file_clear(file);
    g_free(file);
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

static gboolean add_file(Code *code, const char *path, gboolean is_library, GError **error)
{
    if (find_file(code, path))
        return TRUE;
    if (!outputs_check_input(path, error))
        return FALSE;
    if (access(path, R_OK) != 0)
        return bad_input(error, "%s: %s", path, g_strerror(errno));
    if (!code_is_file_name(path))
        return bad_input(error, "%s: code must be a .c, .S, .s, .asm, .o, .a or .so file", path);
    if (kind_of(path) == SHARED && toolchain_is_static(code->tools))
        return bad_input(error, "%s: a static program cannot have a shared library", path);
    struct file *file = g_new(struct file, 1);
    *file = (struct file){g_strdup(path), .kind = kind_of(path), is_library};
    file->object = file->kind < OBJECT ? toolchain_path(code->tools, ".o")
                                       : g_canonicalize_filename(path, NULL);
    g_ptr_array_add(code->files, file);
    if (file->kind == SHARED) {
        /* For the libraries that it needs in turn, and for the link that has its soname. */
        g_autofree char *folder = g_path_get_dirname(path);
        session_search_folder(code->session, toolchain_folder(code->tools));
        session_search_folder(code->session, folder);
    }
    return TRUE;
}

/* A library in one of the user's folders is the user's code. The linker finds the others. */
static gboolean add_library(Code *code, const char *name, GError **error)
{
    static const char *const endings[] = {".so", ".a"};

    for (char **folder = toolchain_options(code->tools)->library_folders; folder && *folder;
         folder++)
        for (size_t i = toolchain_is_static(code->tools); i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *path = g_strconcat(*folder, "/lib", name, endings[i], NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return add_file(code, path, TRUE, error);
        }
    /* Every program has these two. */
    if (!g_str_equal(name, "m") && !g_str_equal(name, "c"))
        g_ptr_array_add(code->libraries, g_strconcat("-l", name, NULL));
    return TRUE;
}

const char *code_symbol_of(const char *name)
{
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

struct file *code_file_of(const Code *code, const char *name)
{
    g_autofree char *path =
        code_symbol_of(name) == name ? NULL : g_strndup(name, code_symbol_of(name) - name - 1);
    return path ? find_file(code, path) : NULL;
}

Code *code_new(Session *session, char **files, char **functions, GError **error)
{
    g_autoptr(Code) code = g_new(Code, 1);

    *code = (Code){session,
                   session_toolchain(session),
                   g_ptr_array_new_with_free_func(file_free),
                   g_ptr_array_new_with_free_func(g_free),
                   steps_new(),
                   functions};
    for (char **path = files; path && *path; path++)
        if (!add_file(code, *path, FALSE, error))
            return NULL;
    for (char **name = functions; name && *name; name++) {
        const char *symbol = code_symbol_of(*name);
        g_autofree char *path = symbol == *name ? NULL : g_strndup(*name, symbol - *name - 1);
        if (!syntax_is_identifier(symbol)) {
            bad_input(error, "-f takes SYMBOL or FILE:SYMBOL, not '%s'", *name);
            return NULL;
        }
        if (path && !add_file(code, path, FALSE, error))
            return NULL;
    }
    for (char **name = toolchain_options(code->tools)->libraries; name && *name; name++)
        if (!add_library(code, *name, error))
            return NULL;
    return g_steal_pointer(&code);
}

void code_free(Code *code)
{
    if (!code)
        return;
    g_ptr_array_unref(code->files);
    g_ptr_array_unref(code->libraries);
    g_ptr_array_unref(code->steps);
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

GPtrArray *code_compile_steps(Code *code, char **c_flags)
{
    for (guint i = 0; i < code->files->len; i++)
        if (file_at(code, i)->kind < OBJECT)
            g_ptr_array_add(code->steps, compile_step(code, file_at(code, i), c_flags));
    return code->steps;
}
