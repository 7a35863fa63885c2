#include "build/program.h"

#include "base/error.h"

Program *program_new(void)
{
    Program *program = g_new(Program, 1);
    *program = (Program){
        g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal),
        g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), g_ptr_array_new()};
    return program;
}

void program_free(gpointer any)
{
    Program *program = any;
    g_ptr_array_unref(program->links);
    g_hash_table_unref(program->numbers);
    g_ptr_array_unref(program->arguments);
    g_hash_table_unref(program->files);
    g_ptr_array_unref(program->sought);
    g_free(program->path);
    g_clear_error(&program->error);
    g_free(program);
}

void *program_link(Program *program, const char *symbol)
{
    if (!g_hash_table_contains(program->numbers, symbol)) {
        char *copy = g_strdup(symbol);
        g_ptr_array_add(program->links, copy);
        g_hash_table_insert(program->numbers, copy, GUINT_TO_POINTER(program->links->len));
    }
    return g_hash_table_lookup(program->numbers, symbol);
}

void program_add(Program *program, const char *argument)
{
    if (!g_ptr_array_find_with_equal_func(program->arguments, argument, g_str_equal, NULL))
        g_ptr_array_add(program->arguments, g_strdup(argument));
}

static gboolean add_source(Step *step, Toolchain *tools, const char *ending, const GString *text,
                           GError **error)
{
    g_autofree char *path = toolchain_path(tools, ending);
    step_add(step, path, NULL);
    return toolchain_write(path, text->str, text->len, error);
}

/* In data, the address of an IFUNC is that of a stub. Position-independent code gets the real one.
 */
static gboolean add_constructor(const Program *program, Step *step, Toolchain *tools,
                                GError **error)
{
    g_autoptr(GString) text =
        g_string_new("extern void (*volatile latput_links[])(void);\n"
                     "__attribute__((constructor)) static void fill(void) {\n");

    for (guint i = 0; i < program->links->len; i++)
        g_string_append_printf(
            text, "extern void latput_%u(void) __asm__(\"%s\"); latput_links[%u] = latput_%u;\n", i,
            (char *)program->links->pdata[i], i, i);
    step_add(step, "-fPIE", "-w", NULL);
    return add_source(step, tools, ".c", g_string_append(text, "}\n"), error);
}

static gboolean add_table(const Program *program, Step *step, Toolchain *tools,
                          const char *job_file, GError **error)
{
    gboolean is_filled_late =
        program->has_ifunc || (toolchain_is_static(tools) && program->sought->len > 0);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text,
                    ".data\n.balign 8\n.globl latput_link_count, latput_links\n"
                    "latput_link_count: .quad %u\nlatput_links:\n",
                    program->links->len);
    for (guint i = 0; i < program->links->len; i++)
        g_string_append_printf(text, ".quad %s\n",
                               is_filled_late ? "0" : (char *)program->links->pdata[i]);
    if (job_file) {
        g_autofree char *escaped = g_strescape(job_file, NULL);
        g_string_append_printf(
            text, ".balign 64\n.globl latput_embedded_jobs\nlatput_embedded_jobs: .incbin \"%s\"\n",
            escaped);
    }
    /* The padding puts the user's code, which comes next, on a cache line. */
    g_string_append(text,
                    ".text\n.p2align 6\n.zero 64\n.section .note.GNU-stack, \"\", %progbits\n");
    return (!is_filled_late || add_constructor(program, step, tools, error)) &&
           add_source(step, tools, ".s", text, error);
}

Step *program_link_step(Program *program, Toolchain *tools, char **runtime, const char *job_file,
                        GError **error)
{
    g_autoptr(Step) step = toolchain_compiler_with_flags(tools);

    /* Not position-independent, so that any object links. */
    step_add(step, toolchain_is_static(tools) ? "-static" : "-no-pie", "-s", "-Wl,-z,noexecstack",
             "-o", program->path, NULL);
    for (guint i = 0; i < program->sought->len; i++) {
        const struct latput_target *target = program->sought->pdata[i];
        g_autofree char *trace = g_strconcat("-Wl,-y,", target->symbol, NULL);
        if (!g_ptr_array_find_with_equal_func(step->argv, trace, g_str_equal, NULL))
            step_add(step, trace, NULL);
    }
    if (!add_table(program, step, tools, job_file, error))
        return NULL;
    step_add_all(step, "-L", toolchain_options(tools)->library_folders);
    step_add(step, "-Wl,--start-group", NULL);
    for (guint i = 0; i < program->arguments->len; i++)
        step_add(step, program->arguments->pdata[i], NULL);
    step_add(step, "-Wl,--end-group", NULL);
    step_add_all(step, "", runtime);
    return g_steal_pointer(&step);
}

static char *first_capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void explain_failure(Program *program, const char *output)
{
    g_autofree char *missing =
        first_capture("undefined (?:reference to [`']|symbol: )([^'\\s]+)", output);
    g_autoptr(GRegex) noise = g_regex_new(
        "^(.*: (definition of|reference to) \\S+|collect2:.*|.*linker command failed.*)$\\n?",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_strchomp(g_regex_replace_literal(noise, output, -1, 0, "", 0, NULL));
    g_autoptr(GString) files = g_string_new(NULL);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_values(program->files), (GCompareFunc)g_strcmp0);

    for (const GList *name = names; name; name = name->next)
        g_string_append_printf(files, "%s or ", (char *)name->data);
    if (missing && g_hash_table_contains(program->numbers, missing))
        bad_input(&program->error,
                  "no global symbol '%s' in %sthe libraries; name the file or the "
                  "-l library that defines it, and see that it is .globl and not static",
                  missing, files->str);
    else if (missing)
        bad_input(&program->error,
                  "the symbol '%s' is used but not defined; name the file or the -l "
                  "library that defines it\n%.600s",
                  missing, rest);
    else
        bad_input(&program->error, "linking failed: %.1000s", rest);
}

/* The program has only a stub for a function of a shared library, so the runner looks that up. */
static void complete_target(struct latput_target *target, const char *output, JobFile *file)
{
    g_autofree char *pattern = g_strdup_printf(
        "^(?:\\S*ld\\S*: )?(.*): (?:shared )?definition of \\Q%s\\E$", target->symbol);
    g_autofree char *home = first_capture(pattern, output);

    if (!home || !g_regex_match_simple("\\.so(\\.\\d+)*$", home, G_REGEX_RAW, 0)) {
        target->file = job_file_text(file, home);
        return;
    }
    target->address = NULL;
    if (!g_regex_match_simple("/lib[cm]\\.so[.\\d]*$", home, G_REGEX_RAW, 0)) {
        g_autofree char *library = g_canonicalize_filename(home, NULL);
        target->library = job_file_text(file, library);
    }
}

void program_note_link(Program *program, const Toolchain *tools, const Step *step, JobFile *file)
{
    g_autoptr(GString) output = g_string_new(step->output);
    GHashTableIter files;
    char *object, *name;

    g_hash_table_iter_init(&files, program->files);
    while (g_hash_table_iter_next(&files, (gpointer *)&object, (gpointer *)&name))
        if (!step->succeeded || g_str_has_prefix(object, toolchain_folder(tools)))
            g_string_replace(output, object, name, 0);
    g_string_replace(output, toolchain_folder(tools), "", 0);
    if (!step->succeeded)
        explain_failure(program, output->str);
    for (guint i = 0; step->succeeded && i < program->sought->len; i++)
        complete_target(program->sought->pdata[i], output->str, file);
}
