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
        [CODE_C] = "\\.c$",        [CODE_CXX] = "\\.(cc|cpp|cxx|c\\+\\+|C)$",
        [CODE_RUST] = "\\.rs$",    [CODE_ASSEMBLY] = "\\.[Ss]$",
        [CODE_NASM] = "\\.n?asm$", [CODE_OBJECT] = "\\.o$",
        [CODE_ARCHIVE] = "\\.a$",  [CODE_SHARED] = "\\.so(\\.\\d+)*$"};
    for (enum code_kind kind = CODE_C; kind <= CODE_SHARED; kind++)
        if (g_regex_match_simple(patterns[kind], path, G_REGEX_RAW, 0))
            return kind;
    return NOT_CODE;
}

gboolean code_is_file_name(const char *operand)
{
    return kind_of(operand) != NOT_CODE;
}

gboolean code_refuse_kind(const char *path, GError **error)
{
    const gboolean is_header = text_capture("\\.(h|hh|hpp|inc)$", path) != NULL;

    return bad_input(error,
                     "%s: latput does not take this kind of file. Code is .c, .cc, .cpp, .rs, .S, "
                     ".s, .asm, .o, .a or .so; %s",
                     path,
                     is_header ? "give a header with --include"
                               : "compile any other to an object or a library first");
}

gboolean code_refuse_other_kinds(const char *operand, GError **error)
{
    /* Files of inputs go by any name, but have directives. */
    if (!g_file_test(operand, G_FILE_TEST_IS_REGULAR) || strcasestr(operand, "-inputs"))
        return TRUE;
    g_autofree char *text = text_read_file(operand, NULL);
    return !text_capture("(\\.\\w+)$", operand) ||
           text_capture("(?i)\\.(txt|csv|tsv|dat|in)$", operand) ||
           (text && text_capture("^\\s*(##)\\s*[\\w-]+\\s*:", text)) ||
           code_refuse_kind(operand, error);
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
    const Toolchain *tools = code->tools;
    const char *source = is_library ? path : checkout_path(&tools->options->checkout, path);
    CodeFile file = {path, source, text_absolute_path(source), kind_of(path), is_library};

    if (find_file(code, path))
        return TRUE;
    if (!outputs_check_input(path, error))
        return FALSE;
    if (access(source, R_OK) != 0)
        return bad_input(error, "%s: %s", source, g_strerror(errno));
    if (file.kind == NOT_CODE)
        return code_refuse_kind(path, error);
    if (file.kind == CODE_SHARED && tools->is_static)
        return bad_input(error, "%s: a static program cannot have a shared library", path);
    file.exposed = g_ptr_array_new();
    g_array_append_val(code->files, file);
    if (file.kind == CODE_SHARED) {
        /* For the libraries that it needs in turn, and for the link that has its soname. */
        g_autofree char *folder = g_path_get_dirname(source);
        code->library_path =
            session_extend_path(session_extend_path(code->library_path, tools->folder), folder);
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
    g_autofree char *real = path ? realpath(step->working_folder && *path != '/'
                                                ? text_format("%s/%s", step->working_folder, path)
                                                : path,
                                            NULL)
                                 : NULL;
    return real && code_is_file_name(real) ? text_intern(real) : NULL;
}

/* A library is a file of the user's like any other. One in their own folders needs no tool. */
static gboolean add_library(Code *code, const char *name, GError **error)
{
    static const char *const endings[] = {".so", ".a"};
    Toolchain *tools = code->tools;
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
    /* The link would find the work tree's. */
    if (tools->options->checkout.folder)
        return bad_input(error, "no library -l%s", name);
    g_ptr_array_add(code->libraries, (char *)text_format("-l%s", name));
    return TRUE;
}

/* Two colons are part of a C++ name. */
const char *code_path_of(const char *name)
{
    return text_capture("^(.*[^:]):(?!:)", name);
}

const char *code_symbol_of(const char *name)
{
    return code_path_of(name) ? name + strlen(code_path_of(name)) + 1 : name;
}

CodeFile *code_file_of(const Code *code, const char *name)
{
    return code_path_of(name) ? find_file(code, code_path_of(name)) : NULL;
}

gboolean code_is_glob(const char *name)
{
    return strpbrk(code_symbol_of(name), "*?[") && !strchr(code_symbol_of(name), '<');
}

void code_file_clear(CodeFile *file)
{
    g_clear_pointer(&file->contents, object_close);
    g_clear_pointer(&file->new_names, g_hash_table_unref);
    g_clear_pointer(&file->definitions, g_hash_table_unref);
    g_clear_pointer(&file->exposed, g_ptr_array_unref);
}

gboolean code_open(Code *code, Toolchain *tools, char **files, char **functions,
                   gboolean is_one_of_several, GError **error)
{
    *code = (Code){tools,
                   is_one_of_several,
                   .files = g_array_new(TRUE, FALSE, sizeof(CodeFile)),
                   g_ptr_array_new(),
                   g_strdupv(functions),
                   g_ptr_array_new()};
    for (char **folder = tools->options->library_folders; folder && *folder; folder++)
        code->library_path = session_extend_path(code->library_path, *folder);
    for (char **path = files; path && *path; path++) {
        /* A revision has no need of a file that came after it. */
        const Checkout *checkout = &tools->options->checkout;
        if ((!checkout_holds(checkout, *path) ||
             access(checkout_path(checkout, *path), F_OK) == 0) &&
            !add_file(code, *path, FALSE, error))
            return FALSE;
    }
    for (char **name = functions; name && *name; name++) {
        if (!text_capture("^((::)?[A-Za-z_]\\w*(::.+|<.+>)?)$", code_symbol_of(*name)) &&
            !code_is_glob(*name))
            return bad_input(
                error, "-f takes SYMBOL or [REVISION:]FILE:SYMBOL, or a glob for SYMBOL, not '%s'",
                *name);
        if (code_path_of(*name) && !add_file(code, code_path_of(*name), FALSE, error))
            return FALSE;
    }
    for (char **name = tools->options->libraries; name && *name; name++)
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
    g_ptr_array_unref(code->borrowed);
    g_strfreev(code->functions);
}

/* It changes no code, and tells shims the types of the source's names. */
static Step *with_debugging(Step *step)
{
    step_add(step, "-g", "-gno-split-dwarf", "-fno-debug-types-section", NULL);
    return step;
}

Step *code_c_compiler(const Code *code, const char *ending)
{
    return with_debugging(toolchain_compiler_with_flags(code->tools, ending));
}

/* A name must not pass for an option. */
const char *code_source_of(const CodeFile *file)
{
    return text_format("%s%s", strchr("-@", *file->source) ? "./" : "", file->source);
}

static Step *nasm_for(Toolchain *tools, const CodeFile *file)
{
    g_autofree char *folder = g_path_get_dirname(code_source_of(file));
    Step *step = toolchain_step(tools, (char *[]){"nasm", NULL}, ".o");

    step_add(step, "-f", "elf64", "-I", folder, NULL);
    step_add_all(step, "-I", tools->options->include_folders);
    step_add_all(step, "-D", tools->options->defines);
    return step;
}

static const Step *ask_version(Toolchain *tools, const Step *use)
{
    Step *step = toolchain_step(tools, NULL, NULL);

    for (guint i = 0; *(char *)use->argv->pdata[i] != '-'; i++)
        step_add(step, use->argv->pdata[i], NULL);
    step_add(step, "--version", NULL);
    return step;
}

static void compile(const Code *code, CodeFile *file)
{
    Toolchain *tools = code->tools;
    Step *step = file->kind == CODE_NASM   ? nasm_for(tools, file)
                 : file->kind == CODE_RUST ? toolchain_rust_compiler(tools)
                 : file->kind == CODE_CXX  ? with_debugging(toolchain_cxx_compiler(tools, ".o"))
                 : file->kind == CODE_C    ? code_c_compiler(code, ".o")
                                           : toolchain_compiler_with_flags(tools, ".o");

    file->flags = toolchain_flags_of(tools, step);
    file->version = file->kind == CODE_C || file->kind == CODE_ASSEMBLY ? tools->version
                                                                        : ask_version(tools, step);
    if (file->kind == CODE_RUST)
        file->kind = tools->is_static ? CODE_ARCHIVE : CODE_SHARED;
    else if (file->kind != CODE_NASM)
        step_add(step, "-c", NULL);
    if (step->working_folder && file->kind < CODE_NASM)
        step_add(step, "-MD", "-MF", text_format("%s.d", step->product), NULL);
    step_add(step, code_source_of(file), NULL);
    file->step = step;
    file->object = step->product;
}

void code_compile(Code *code)
{
    FOR_EACH_FILE (file, code)
        if (file->kind < CODE_OBJECT)
            compile(code, file);
}

gboolean code_check_step(const CodeFile *file, const Step *step, GError **error)
{
    if (!step->succeeded && strstr(step->output, "cc1plus") &&
        strstr(step->output, "cannot execute"))
        return bad_input(error, "%s needs a C++ compiler, such as g++, and '%s' has none",
                         file->path, (char *)step->argv->pdata[0]);
    return step->succeeded ||
           bad_input(error, "%s does not compile:\n%.4000s", file->path, step->output);
}

/* From the compiler's rule for make. */
static void note_borrowed(Code *code, const CodeFile *file)
{
    const Checkout *checkout = &code->tools->options->checkout;
    g_autofree char *rule = NULL;
    g_auto(GStrv) paths = NULL;

    if (!checkout->folder ||
        !g_file_get_contents(text_format("%s.d", file->step->product), &rule, NULL, NULL) ||
        !g_shell_parse_argv(rule, NULL, &paths, NULL))
        return;
    for (char **path = paths; *path; path++)
        if (**path == '/' && !g_str_has_prefix(*path, checkout->folder) &&
            g_str_has_prefix(*path, text_format("%s/", checkout->work_tree)) &&
            !g_str_has_suffix(*path, ":")) {
            const char *name = text_intern(*path + strlen(checkout->work_tree) + 1);
            if (!g_ptr_array_find(code->borrowed, name, NULL))
                g_ptr_array_add(code->borrowed, (char *)name);
        }
}

gboolean code_read(Code *code, GError **error)
{
    FOR_EACH_FILE (file, code) {
        if (file->step && !code_check_step(file, file->step, error))
            return FALSE;
        if (file->step && *file->step->output)
            fprintf(stderr, "%s\n", file->step->output);
        if (file->step)
            note_borrowed(code, file);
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
