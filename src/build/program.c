#include "build/program.h"

#include "base/error.h"
#include "base/text.h"
#include "build/undefined.h"

enum { PLACEMENT_BYTES = 85 * 64 };

Program *program_new(void)
{
    Program *program = g_new(Program, 1);
    *program = (Program){g_ptr_array_new(),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_ptr_array_new(),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_ptr_array_new(),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         .users = g_array_new(FALSE, TRUE, sizeof(guint64)),
                         g_ptr_array_new()};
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
    g_hash_table_unref(program->undefined);
    g_array_unref(program->users);
    g_ptr_array_unref(program->others);
    g_clear_error(&program->error);
    g_free(program);
}

void *program_link(Program *program, const char *symbol)
{
    if (!g_hash_table_contains(program->numbers, symbol)) {
        char *copy = (char *)text_intern(symbol);
        g_ptr_array_add(program->links, copy);
        g_hash_table_insert(program->numbers, copy, GUINT_TO_POINTER(program->links->len));
    }
    return g_hash_table_lookup(program->numbers, symbol);
}

void program_add(Program *program, const char *argument)
{
    guint index = program->arguments->len;

    if (!g_ptr_array_find_with_equal_func(program->arguments, argument, g_str_equal, &index))
        g_ptr_array_add(program->arguments, (char *)text_intern(argument));
    g_array_set_size(program->users, program->arguments->len);
    g_array_index(program->users, guint64, index) |= (guint64)1 << program->build;
}

void program_seek(Program *program, struct latput_target *target)
{
    target->address = program_link(program, target->symbol);
    g_ptr_array_add(program->sought, target);
    program_add(program, text_format("-Wl,-y,%s", target->symbol));
}

/* In data, the address of an IFUNC is that of a stub. Position-independent code gets the real one.
 */
static void add_constructor(const Program *program, Step *step, Toolchain *tools)
{
    g_autoptr(GString) text =
        g_string_new("extern void (*volatile latput_links[])(void);\n"
                     "__attribute__((constructor)) static void fill(void) {\n");

    for (guint i = 0; i < program->links->len; i++)
        g_string_append_printf(
            text, "extern void latput_%u(void) __asm__(\"%s\"); latput_links[%u] = latput_%u;\n", i,
            (char *)program->links->pdata[i], i, i);
    step_add(step, "-fPIE", "-w", toolchain_source(tools, ".c", g_string_append(text, "}\n")->str),
             NULL);
}

static void add_table(const Program *program, Step *step, Toolchain *tools, const char *job_file)
{
    gboolean is_filled_late = program->has_ifunc || (tools->is_static && program->sought->len > 0);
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
    /* The padding puts the user's code, which comes next, on a cache line. Another placement has
     * another page, line and pair of lines, for data too. */
    g_string_append_printf(
        text, ".zero %u\n.text\n.p2align 6\n.zero %u\n.section .note.GNU-stack, \"\", %%progbits\n",
        64 + PLACEMENT_BYTES * program->placement, 64 + PLACEMENT_BYTES * program->placement);
    if (is_filled_late)
        add_constructor(program, step, tools);
    step_add(step, toolchain_source(tools, ".s", text->str), NULL);
}

void program_queue_link(Program *program, Toolchain *tools, char **runtime, const char *job_file)
{
    Step *step = toolchain_compiler_with_flags(tools, "-runner");

    /* Not position-independent, so that any object links. */
    step_add(step, tools->is_static ? "-static" : "-no-pie", "-Wl,--no-demangle",
             "-Wl,-z,noexecstack", NULL);
    add_table(program, step, tools, job_file);
    step_add_all(step, "-L", tools->options->library_folders);
    step_add(step, "-Wl,--start-group", NULL);
    program->first_argument = step->argv->len;
    for (guint i = 0; i < program->arguments->len; i++)
        step_add(step, program->arguments->pdata[i], NULL);
    step_add(step, "-Wl,--end-group", NULL);
    step_add_all(step, "", runtime);
    program->plain_arguments = step->argv->len;
    if (g_hash_table_size(program->undefined) > 0)
        undefined_define(tools, step, program->undefined);
    program->step = step;
}

static const char *missing_link(const Program *program)
{
    for (guint i = 0; i < program->links->len; i++)
        if (g_hash_table_contains(program->undefined, program->links->pdata[i]))
            return program->links->pdata[i];
    return NULL;
}

/* A linker may list only the first few. A function to time cannot be done without. */
static gboolean link_with_undefined(Program *program, Toolchain *tools)
{
    while (!program->step->succeeded &&
           undefined_collect(program->step->output, program->undefined) && !missing_link(program)) {
        Step *step = toolchain_step(tools, NULL, NULL);
        for (guint i = 0; i < program->plain_arguments; i++)
            step_add(step, program->step->argv->pdata[i], NULL);
        step->product = program->step->product;
        undefined_define(tools, step, program->undefined);
        program->step = step;
        if (!toolchain_run(tools, &program->error))
            return FALSE;
    }
    return TRUE;
}

static void explain_failure(Program *program, const char *output)
{
    const char *missing =
        missing_link(program)
            ? missing_link(program)
            : text_capture("undefined (?:reference to [`']|symbol: )([^'\\s]+)", output);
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
        bad_input(
            &program->error,
            "no symbol '%s' in %sthe libraries; name the file or the -l library that defines it",
            missing, files->str);
    else if (missing)
        bad_input(&program->error, "%s\n%.600s", undefined_message(missing), rest);
    else
        bad_input(&program->error, "linking failed: %.1000s", rest);
}

/* The program has only a stub for a function of a shared library, so the runner looks that up. */
static void complete_target(struct latput_target *target, const char *output, JobFile *file)
{
    const char *pattern =
        text_format("^(?:\\S*ld\\S*: )?(.*): (?:shared )?definition of \\Q%s\\E$", target->symbol);
    const char *home = text_capture(pattern, output);

    if (!home || !g_regex_match_simple("\\.so(\\.\\d+)*$", home, G_REGEX_RAW, 0)) {
        target->file = job_file_text(file, home);
        return;
    }
    target->address = NULL;
    if (!g_regex_match_simple("/lib[cm]\\.so[.\\d]*$", home, G_REGEX_RAW, 0))
        target->library = job_file_text(file, text_absolute_path(home));
}

void program_note_link(Program *program, Toolchain *tools, JobFile *file)
{
    if (!link_with_undefined(program, tools))
        return;
    const Step *step = program->step;
    g_autoptr(GString) output = g_string_new(step->output);
    GHashTableIter files;
    char *object, *name;

    g_hash_table_iter_init(&files, program->files);
    while (g_hash_table_iter_next(&files, (gpointer *)&object, (gpointer *)&name))
        if (!step->succeeded || g_str_has_prefix(object, tools->folder))
            g_string_replace(output, object, name, 0);
    g_string_replace(output, tools->folder, "", 0);
    if (!step->succeeded)
        explain_failure(program, output->str);
    for (guint i = 0; step->succeeded && i < program->sought->len; i++)
        complete_target(program->sought->pdata[i], output->str, file);
}

/* Options for all libraries stay ahead of them. */
static int rank_for(const Program *program, guint index, guint build)
{
    return g_str_has_prefix(program->arguments->pdata[index], "-Wl,--no-as-needed") ? 0
           : g_array_index(program->users, guint64, index) >> build & 1             ? 1
                                                                                    : 2;
}

void program_link_for_others(Program *program, Toolchain *tools)
{
    for (guint build = 1; build <= program->build; build++) {
        Step *step = toolchain_repeat(tools, program->step, "-runner");
        char **word = (char **)step->argv->pdata + program->first_argument;
        for (int rank = 0; rank < 3; rank++)
            for (guint i = 0; i < program->arguments->len; i++)
                if (rank_for(program, i, build) == rank) {
                    g_free(*word);
                    *word++ = g_strdup(program->arguments->pdata[i]);
                }
        g_ptr_array_add(program->others, step);
    }
    if (!toolchain_run(tools, &program->error))
        return;
    for (guint i = 0; i < program->others->len && !program->error; i++)
        toolchain_check(tools, program->others->pdata[i], &program->error);
}

const char *program_path(const Program *program, guint build)
{
    return build ? ((Step *)program->others->pdata[build - 1])->product : program->step->product;
}
