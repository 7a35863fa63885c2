/* latput run and latput compare, which differ only in whether the functions are rivals. */
#include "base/text.h"
#include "build/code.h"
#include "build/functions.h"
#include "cli/commands.h"
#include "cli/measuring.h"

#define VALUES_HELP                                                                              \
    "A WORKLOAD is a shipped name (see latput list), a FUNCTION-inputs file or a C prototype.\n" \
    "CODE is a .c, .S, .s, .asm, .o, .a or .so file.\n\n"                                        \
    "--arg values:\n"                                                                            \
    "  any C expression, once(EXPR), uniform(a,b), loguniform(a,b), choice(a,b,...), bits,\n"    \
    "  file(PATH), out, buffer(BYTES), string(LENGTH), lines(PATH), plane(WIDTH,HEIGHT), or\n"   \
    "  state(BYTES), which is one buffer for all calls. Buffers take align=, offset=, type=,\n"  \
    "  fill=, pad=, before=, room= and role=in|out|inout|scratch; planes also stride= and "      \
    "border=.\n\n"

static const char run_help[] =
    VALUES_HELP "Examples:\n"
                "  latput run expf sin\n"
                "  latput run benchtests/powf-inputs\n"
                "  latput run expf my_expf.S -f my_expf\n"
                "  latput run 'double my_exp(double x)' my_exp.S --arg 'x=uniform(-10,10)'\n"
                "  latput run 'uint32_t crc(const void *p, size_t n)' crc.c --arg 'p=buffer(n)' "
                "--sweep n=1..4096\n"
                "  latput run 'uint64_t next(uint64_t *s)' rng.c --arg 's=state(32)'\n"
                "  latput run 'void square(uint64_t *z, const uint64_t *x)' field.c \\\n"
                "      --arg 'z=buffer(40)' --arg 'x=buffer(40)' --feed z:x\n";

static const char compare_help[] =
    VALUES_HELP "Examples:\n"
                "  latput compare expf my_expf.S -f expf -f my_expf\n"
                "  latput compare expf -f old.S:my_expf -f new.S:my_expf --precision 0.2%\n"
                "  latput compare memcpy my.S -f memcpy -f my_memcpy --sweep n=1..64K\n";

static void request_clear(FunctionRequest *request)
{
    CaseOptions *cases = &request->cases;
    char **lists[] = {request->workloads, request->files,  request->functions,
                      cases->assignments, cases->sweeps,   cases->variants,
                      cases->chained,     cases->includes, cases->feeds};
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
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FunctionRequest, request_clear)

static void add_options(GOptionContext *context, FunctionRequest *request)
{
    CaseOptions *cases = &request->cases;
    const GOptionEntry entries[] = {
        {"function", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &request->functions,
         "The code to time; SYMBOL may be a glob", "[FILE:]SYMBOL"},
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

static gboolean take_operands(FunctionRequest *request, char **operands, GError **error)
{
    g_autoptr(GStrvBuilder) workloads = g_strv_builder_new(), files = g_strv_builder_new();
    guint functions = request->functions ? g_strv_length(request->functions) : 0;

    for (; *operands; operands++)
        if (!g_str_equal(*operands, "--"))
            g_strv_builder_add(code_is_file_name(*operands) ? files : workloads, *operands);
    request->workloads = g_strv_builder_end(workloads);
    request->files = g_strv_builder_end(files);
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

static enum status measure(int argc, char **argv, gboolean as_rivals, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(
        as_rivals ? "WORKLOAD [CODE...] -f BASELINE -f OTHER..." : "WORKLOAD... [CODE...]");
    g_auto(FunctionRequest) request = {.cases.compares = as_rivals};
    g_auto(GStrv) words = g_strdupv(argv);
    g_auto(Measuring) measuring = {.words = words};

    g_option_context_set_summary(
        context, as_rivals
                     ? "Checks implementations against the first, then times them side by side."
                     : "Latency and reciprocal throughput of functions, in core cycles per call.");
    g_option_context_set_description(context, as_rivals ? compare_help : run_help);
    add_options(context, &request);
    if (!measuring_start(&measuring, context, &argc, &argv, error) ||
        !take_operands(&request, argv + 1, error) ||
        !functions_add(measuring.session, &request, error))
        return STATUS_BAD_INPUT;
    return measuring_finish(&measuring, error);
}

enum status command_run(int argc, char **argv, GError **error)
{
    return measure(argc, argv, FALSE, error);
}

enum status command_compare(int argc, char **argv, GError **error)
{
    return measure(argc, argv, TRUE, error);
}
