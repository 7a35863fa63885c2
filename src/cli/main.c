#include "base/spawn.h"
#include "base/text.h"
#include "cli/commands.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

static const struct {
    const char *name;
    command_function *function;
    const char *job;
} commands[] = {
    {"run", command_run, "Latency and throughput of functions, in core cycles per call"},
    {"compare", command_compare, "Implementations side by side: right first, then fast"},
    {"expr", command_expr, "Inline C expressions, with no call around them"},
    {"suite", command_suite,
     "The benchmarks of a project's latput.ini; against a revision, a gate for CI"},
    {"insn", command_insn, "Latency and throughput of instructions"},
    {"asm", command_asm, "Cycles per pass of an assembly sequence"},
    {"table", command_table, "This CPU's cycle table: instructions, libm and string functions"},
    {"validate", command_validate, "This machine's measurements against published figures"},
    {"report", command_report, "Stored results, from one CPU or many, in any format"},
    {"diff", command_diff, "What changed between two result files; a gate for CI"},
    {"info", command_info, "The CPU, its counters and what disturbs measurements"},
    {"list", command_list, "The shipped workloads, or this CPU's events"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: latput COMMAND [OPTION...]\n\nCommands:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].job);
    fputs("\nExamples:\n"
          "  latput run expf sin\n"
          "  latput run 'double my_exp(double x)' my_exp.S --arg 'x=uniform(-10,10)'\n"
          "  latput insn 'imul rax, rbx'\n"
          "\n'latput COMMAND --help' gives a command's options and more examples.\n",
          stream);
}

static enum status dispatch(int argc, char **argv, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};

    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return STATUS_OK;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts(PACKAGE_STRING);
        return STATUS_OK;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i].name;
        if (g_str_equal(argv[0], names[i])) {
            g_autofree char *title = g_strconcat("latput ", names[i], NULL);
            g_set_prgname(title);
            return commands[i].function(argc, argv, error);
        }
    }
    g_autofree char *hint = text_suggest(argv[0], names);
    bad_input(error, "no command '%s'%s", argv[0], *hint ? hint : "; see latput --help");
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    /* Only the character set: numbers are read and written the same way in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A closed pipe or a file-size limit must not end us before temporary files are removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_BAD_INPUT;
    }
    enum status status = dispatch(argc - 1, argv + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        bad_input(&error, "cannot write to standard output: %s", g_strerror(errno));
    if (error)
        fprintf(stderr, "latput: %s\n", error->message);
    /* All is tidied up; now end as the caller expects of an interrupted program. */
    if (spawn_interrupt()) {
        signal(spawn_interrupt(), SIG_DFL);
        raise(spawn_interrupt());
    }
    return (int)(error ? status_of(error) : status);
}
