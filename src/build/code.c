#include "build/code.h"

#include "base/outputs.h"
#include "base/text.h"
#include "workload/syntax.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static enum code_kind kind_of(const char *path)
{
    static const char *const patterns[] = {
        [CODE_C] = "\\.c$",      [CODE_ASSEMBLY] = "\\.[Ss]$", [CODE_NASM] = "\\.n?asm$",
        [CODE_OBJECT] = "\\.o$", [CODE_ARCHIVE] = "\\.a$",     [CODE_SHARED] = "\\.so(\\.\\d+)*$"};
    for (enum code_kind kind = CODE_C; kind <= CODE_SHARED; kind++)
        if (g_regex_match_simple(patterns[kind], path, G_REGEX_RAW, 0))
            return kind;
    return NOT_CODE;
}

gboolean code_is_file_name(const char *operand)
{
    return kind_of(operand) != NOT_CODE;
}

static CodeFile *find_file(const Code *code, const char *path)
{
    FOR_EACH_FILE (file, code)
        if (text_absolute_path(file->path) == text_absolute_path(path))
            return file;
    return NULL;
}

static gboolean add_file(Code *code, const char *path, gboolean is_library, GError **error)
{
    const Toolchain *tools = code->session->tools;
    CodeFile file = {path, text_absolute_path(path), kind_of(path), is_library};

    if (find_file(code, path))
        return TRUE;
    if (!outputs_check_input(path, error))
        return FALSE;
    if (access(path, R_OK) != 0)
        return bad_input(error, "%s: %s", path, g_strerror(errno));
    if (file.kind == NOT_CODE)
        return bad_input(error, "%s: code must be a .c, .S, .s, .asm, .o, .a or .so file", path);
    if (file.kind == CODE_SHARED && tools->is_static)
        return bad_input(error, "%s: a static program cannot have a shared library", path);
    file.exposed = g_ptr_array_new();
    g_array_append_val(code->files, file);
    if (file.kind == CODE_SHARED) {
        /* For the libraries that it needs in turn, and for the link that has its soname. */
        g_autofree char *folder = g_path_get_dirname(path);
        session_search_folder(code->session, tools->folder);
        session_search_folder(code->session, folder);
    }
    return TRUE;
}

/* The file that -lNAME means, or NULL if the linker does not say. */
static const char *ask_linker(Toolchain *tools, const char *name)
{
    const char *pattern = text_format("^(?:-l\\S+ \\()?(.*/lib\\Q%s\\E\\.(?:so|a))\\)?$", name);
    Step *step = toolchain_compiler_with_flags(tools, ".so");

    step_add(step, "-shared", "-nostdlib",
             tools->is_static ? "-Wl,--trace,-Bstatic" : "-Wl,--trace", "-l", name, NULL);
    const char *path =
        toolchain_run(tools, NULL) && step->succeeded ? text_capture(pattern, step->output) : NULL;
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    return real && code_is_file_name(real) ? text_intern(real) : NULL;
}

/* A library is a file of the user's like any other. One in their own folders needs no tool. */
static gboolean add_library(Code *code, const char *name, GError **error)
{
    static const char *const endings[] = {".so", ".a"};
    Toolchain *tools = code->session->tools;
    const char *path;

    for (char **folder = tools->options->library_folders; folder && *folder; folder++)
        for (size_t i = tools->is_static; i < G_N_ELEMENTS(endings); i++) {
            path = text_format("%s/lib%s%s", *folder, name, endings[i]);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return add_file(code, path, TRUE, error);
        }
    /* Every program has these two. */
    if (g_str_equal(name, "m") || g_str_equal(name, "c"))
        return TRUE;
    if ((path = ask_linker(tools, name)))
        return add_file(code, path, TRUE, error);
    g_ptr_array_add(code->libraries, (char *)text_format("-l%s", name));
    return TRUE;
}

const char *code_symbol_of(const char *name)
{
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

static const char *path_of(const char *name)
{
    return strrchr(name, ':') ? text_format("%.*s", (int)(strrchr(name, ':') - name), name) : NULL;
}

CodeFile *code_file_of(const Code *code, const char *name)
{
    return path_of(name) ? find_file(code, path_of(name)) : NULL;
}

gboolean code_is_glob(const char *name)
{
    return strpbrk(code_symbol_of(name), "*?[") != NULL;
}

void code_file_clear(CodeFile *file)
{
    g_clear_pointer(&file->contents, object_close);
    g_clear_pointer(&file->new_names, g_hash_table_unref);
    g_clear_pointer(&file->definitions, g_hash_table_unref);
    g_clear_pointer(&file->exposed, g_ptr_array_unref);
}

gboolean code_open(Code *code, Session *session, char **files, char **functions, GError **error)
{
    *code = (Code){session, g_array_new(TRUE, FALSE, sizeof(CodeFile)), g_ptr_array_new(),
                   g_strdupv(functions)};
    for (char **path = files; path && *path; path++)
        if (!add_file(code, *path, FALSE, error))
            return FALSE;
    for (char **name = functions; name && *name; name++) {
        if (!syntax_is_identifier(code_symbol_of(*name)) && !code_is_glob(*name))
            return bad_input(
                error, "-f takes SYMBOL or FILE:SYMBOL, or a glob for SYMBOL, not '%s'", *name);
        if (path_of(*name) && !add_file(code, path_of(*name), FALSE, error))
            return FALSE;
    }
    for (char **name = session->tools->options->libraries; name && *name; name++)
        if (!add_library(code, *name, error))
            return FALSE;
    return TRUE;
}

void code_close(Code *code)
{
    FOR_EACH_FILE (file, code)
        code_file_clear(file);
    g_array_unref(code->files);
    g_ptr_array_unref(code->libraries);
    g_strfreev(code->functions);
}

Step *code_c_compiler(const Code *code, const char *ending)
{
    Step *step = toolchain_compiler_with_flags(code->session->tools, ending);

    step_add_all(step, "", code->c_flags);
    /* It changes no code, and tells shims the types of the source's names. */
    step_add(step, "-g", "-gno-split-dwarf", "-fno-debug-types-section", NULL);
    return step;
}

/* A name must not pass for an option. */
const char *code_source_of(const CodeFile *file)
{
    return text_format("%s%s", strchr("-@", *file->path) ? "./" : "", file->path);
}

static const Step *compile(const Code *code, const CodeFile *file)
{
    Toolchain *tools = code->session->tools;
    g_autofree char *folder = g_path_get_dirname(code_source_of(file));
    Step *step = file->kind == CODE_NASM ? toolchain_step(tools, (char *[]){"nasm", NULL}, ".o")
                 : file->kind == CODE_C  ? code_c_compiler(code, ".o")
                                         : toolchain_compiler_with_flags(tools, ".o");

    if (file->kind == CODE_NASM) {
        step_add(step, "-f", "elf64", "-I", folder, NULL);
        step_add_all(step, "-I", tools->options->include_folders);
        step_add_all(step, "-D", tools->options->defines);
    } else {
        step_add(step, "-c", NULL);
    }
    step_add(step, code_source_of(file), NULL);
    return step;
}

void code_compile(Code *code, char **c_flags)
{
    code->c_flags = c_flags;
    FOR_EACH_FILE (file, code)
        if (file->kind < CODE_OBJECT) {
            file->step = compile(code, file);
            file->object = file->step->product;
        }
}

gboolean code_check_step(const CodeFile *file, const Step *step, GError **error)
{
    return step->succeeded ||
           bad_input(error, "%s does not compile:\n%.4000s", file->path, step->output);
}

gboolean code_read(Code *code, GError **error)
{
    FOR_EACH_FILE (file, code) {
        if (file->step && !code_check_step(file, file->step, error))
            return FALSE;
        if (file->step && *file->step->output)
            fprintf(stderr, "%s\n", file->step->output);
        file->contents = object_open(file->object);
    }
    return TRUE;
}

gboolean code_is_all_known(const Code *code)
{
    gboolean all_known = code->libraries->len == 0;

    FOR_EACH_FILE (file, code)
        all_known &= file->contents->is_known;
    return all_known;
}
