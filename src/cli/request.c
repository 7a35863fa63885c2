#include "cli/request.h"

#include "build/code.h"

void request_clear(FunctionRequest *request)
{
    CaseOptions *cases = &request->cases;
    char **lists[] = {request->workloads,     request->code.files, request->code.functions,
                      cases->assignments,     cases->sweeps,       cases->variants,
                      cases->chained,         cases->includes,     cases->feeds,
                      request->code.commands, request->expressions};
    char *texts[] = {cases->init,
                     cases->reset,
                     cases->after,
                     cases->reset_every,
                     cases->per,
                     cases->tolerance,
                     cases->absolute_tolerance};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

void request_add_options(GOptionContext *context, FunctionRequest *request)
{
    CaseOptions *cases = &request->cases;
    const GOptionEntry entries[] = {
        {"function", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &request->code.functions,
         "The code to time; SYMBOL may be a glob or a C++ name", "[[REVISION:]FILE:]SYMBOL"},
        {"build", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->code.commands,
         "Build the code once for each of these", "'COMPILER FLAGS'"},
        {"arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cases->assignments, "An argument's values",
         "NAME=VALUE"},
        {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cases->sweeps,
         "One result for each value: LOW..HIGH[:STEP|/POINTS] or a,b,c", "NAME=VALUES"},
        {"variant", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cases->variants,
         "Only these variants; '*' for all", "GLOB"},
        {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cases->includes,
         "A header for the prototype's types", "HEADER"},
        {"init", 0, 0, G_OPTION_ARG_FILENAME, &cases->init, "Run first, untimed", "'C STATEMENTS'"},
        {"reset", 0, 0, G_OPTION_ARG_FILENAME, &cases->reset, "Run between samples, untimed",
         "'C STATEMENTS'"},
        {"after", 0, 0, G_OPTION_ARG_FILENAME, &cases->after,
         "Run for each call once it is over, untimed, with its result", "'C STATEMENTS'"},
        {"reset-every", 0, 0, G_OPTION_ARG_STRING, &cases->reset_every,
         "Run --reset at least this often", "CALLS"},
        {"feed", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cases->feeds,
         "Each call's output (a buffer, an out or result) is the next call's input", "OUT:IN"},
        {"cold", 0, 0, G_OPTION_ARG_NONE, &cases->cold,
         "Evict buffers from all caches before each use", NULL},
        {"per", 0, 0, G_OPTION_ARG_STRING, &cases->per,
         "Also give cycles over this many bytes or elements", "EXPR"},
        {"chain", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cases->chained,
         "Latency from this argument alone", "ARG"},
        {"tolerance", 0, 0, G_OPTION_ARG_STRING, &cases->tolerance,
         "compare: the error allowed in floating-point results (4)", "ULPS"},
        {"abs-tolerance", 0, 0, G_OPTION_ARG_STRING, &cases->absolute_tolerance,
         "compare: also allow any error up to this, and zeros of either sign", "X"},
        {"no-check", 0, 0, G_OPTION_ARG_NONE, &cases->skips_checks,
         "Do not compare outputs, for code that differs by design", NULL},
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &cases->is_exhaustive,
         "compare: check every input, of up to 32 bits", NULL},
        {"sign-only", 0, 0, G_OPTION_ARG_NONE, &cases->only_sign_counts,
         "compare: only the result's sign must agree, as for memcmp", NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

gboolean request_take_operands(FunctionRequest *request, char **operands, GError **error)
{
    g_autoptr(GStrvBuilder) workloads = g_strv_builder_new(), files = g_strv_builder_new();
    guint functions = request->code.functions ? g_strv_length(request->code.functions) : 0;
    g_autoptr(GStrvBuilder) expressions = g_strv_builder_new();
    guint others = 0;

    /* An expression such as p.c is no file. */
    for (; *operands; operands++) {
        const gboolean is_code =
            code_is_file_name(*operands) &&
            (!request->expressions || g_file_test(*operands, G_FILE_TEST_EXISTS));
        if (!is_code && !code_refuse_other_kinds(*operands, error))
            return FALSE;
        if (!g_str_equal(*operands, "--"))
            g_strv_builder_add(is_code                                ? files
                               : request->expressions && others++ > 0 ? expressions
                                                                      : workloads,
                               *operands);
    }
    request->workloads = g_strv_builder_end(workloads);
    request->code.files = g_strv_builder_end(files);
    if (request->expressions) {
        g_strfreev(request->expressions);
        request->expressions = g_strv_builder_end(expressions);
        if (others < 2 || functions > 0)
            return bad_input(error, "give parameters and then expressions, and no -f, as in latput "
                                    "expr 'uint64_t x' 'x %% 7'");
        functions = others - 1;
        request->cases.compares =
            functions > 1 || (request->code.commands && request->code.commands[1]);
    }
    if (request->cases.is_exhaustive && (!request->cases.compares || request->cases.skips_checks))
        return bad_input(
            error, "--exhaustive is a check of latput compare, and does not go with --no-check");
    if (!request->workloads[0])
        return bad_input(error,
                         "name a workload: a shipped one such as expf, an inputs file, or a "
                         "prototype such as 'double f(double x)'; see %s --help",
                         g_get_prgname());
    return functions <= MAX_FUNCTIONS ||
           bad_input(error, "more functions than the limit of %d", MAX_FUNCTIONS);
}
