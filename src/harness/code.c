#include "harness/code_files.h"

#include "base/error.h"
#include "base/outputs.h"
#include "harness/quote.h"
#include "workload/syntax.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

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
    if (!outputs_check_input(path, error))
        return FALSE;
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

Code *code_new(Toolchain *tools, char **files, char **functions, GError **error)
{
    g_autoptr(Code) code = g_new(Code, 1);

    *code = (Code){tools, g_ptr_array_new_with_free_func(file_free), functions};
    for (char **path = files; path && *path; path++)
        if (!add_file(code, *path, error))
            return NULL;
    for (char **name = functions; name && *name; name++) {
        const char *symbol = code_symbol_of(*name);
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
