#include "base/text.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "insn/isa.h"
#include "insn/snippet.h"

static void describe(GOptionContext *context)
{
    g_autofree char *summary = g_strdup_printf(
        "Measures core cycles per pass of an assembly sequence, repeated exactly as written.\n"
        "Lines or semicolons separate instructions. The code may use any register but the stack\n"
        "pointer. %s points to the middle of a scratch buffer of %d KiB; the other general\n"
        "registers start at zero.",
        isa_scratch_register, LATPUT_SCRATCH_BYTES >> 10);
    g_autofree char *examples = g_strdup_printf("Examples:\n  latput asm '%s' --setup '%s'\n"
                                                "  latput asm kernel.s --setup setup.s\n",
                                                isa_example_snippet, isa_example_setup);

    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
}

static gboolean names_file(const char *argument)
{
    return g_file_test(argument, G_FILE_TEST_EXISTS) ||
           (!strpbrk(argument, " \t\n") && is_one_of(argument, "*.s *.S *.asm *.txt */*"));
}

static char *read_code(const char *argument, GError **error)
{
    return names_file(argument) ? text_read_file(argument, error) : g_utf8_make_valid(argument, -1);
}

static char *name_of(const char *argument)
{
    g_autoptr(GRegex) line_break = g_regex_new("\\s*\\n\\s*", 0, 0, NULL);
    g_autofree char *text = g_strstrip(g_utf8_make_valid(argument, -1));
    return g_regex_replace_literal(line_break, text, -1, 0, "; ", 0, NULL);
}

/* Each snippet is a file of its own to the assembler, so that their labels cannot clash. */
static gboolean queue(Session *session, Source setup, const char *argument, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)loop_job_free);
    g_autofree char *name = name_of(argument);
    g_autofree char *code = read_code(argument, error);
    if (!code)
        return FALSE;
    Source body = {names_file(argument) ? name : "snippet", code};
    LoopJob *job = snippet_job(session, name, setup, body, error);
    if (!job)
        return FALSE;
    g_ptr_array_add(jobs, job);
    return loops_add(session, "", jobs, error);
}

enum status command_asm(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("'SNIPPET'|FILE...");
    g_autofree char *setup_argument = NULL;
    const GOptionEntry options[] = {
        {"setup", 0, 0, G_OPTION_ARG_FILENAME, &setup_argument,
         "Code that runs, untimed, before each sample", "SNIPPET|FILE"},
        {0},
    };
    g_auto(Measuring) measuring = {0};

    describe(context);
    g_option_context_add_main_entries(context, options, NULL);
    if (!measuring_start(&measuring, context, &argc, &argv, error))
        return STATUS_BAD_INPUT;
    if (argc < 2) {
        bad_input(error, "asm needs a snippet in quotes, or a file; see latput asm --help");
        return STATUS_BAD_INPUT;
    }
    g_autofree char *setup_code = setup_argument ? read_code(setup_argument, error) : g_strdup("");
    if (!setup_code)
        return STATUS_BAD_INPUT;
    Source setup = {setup_argument && names_file(setup_argument) ? setup_argument : "--setup",
                    setup_code};
    for (int i = 1; i < argc; i++)
        if (!queue(measuring.session, setup, argv[i], error))
            return STATUS_BAD_INPUT;
    return measuring_finish(&measuring, error);
}
