/* latput run, compare and expr, which differ only in what the functions are, and whether they are
 * rivals. */
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/request.h"

#define VALUES_HELP                                                                              \
    "A WORKLOAD is a shipped name (see latput list), a FUNCTION-inputs file or a C prototype.\n" \
    "CODE is a .c, .cc, .cpp, .rs, .S, .s, .asm, .o, .a or .so file.\n\n"                        \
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

static const char compare_help[] = VALUES_HELP
    "Examples:\n"
    "  latput compare expf my_expf.S -f expf -f my_expf\n"
    "  latput compare expf -f old.S:my_expf -f new.S:my_expf --precision 0.2%\n"
    "  latput compare sad-inputs sad.c --build 'gcc -O2' --build 'clang -O3 -march=native'\n"
    "  latput compare sad-inputs -f HEAD~1:sad.c:sad -f sad.c:sad\n"
    "  latput compare memcpy my.S -f memcpy -f my_memcpy --sweep n=1..64K\n";

static const char expr_help[] =
    "PARAMETERS are a list such as 'int a, int b', or any workload. The values are those of latput "
    "run.\n"
    "An expression that starts with a dash must follow --.\n\n"
    "Examples:\n"
    "  latput expr 'uint64_t x' 'x % 7' 'x - x / 7 * 7'\n"
    "  latput expr 'double a, double b' 'a * b + a' --cflags -mfma\n"
    "  latput expr 'uint32_t h' 'mix(h)' --include hash.h --arg h=bits\n";

static enum status measure(int argc, char **argv, const char *operands, const char *summary,
                           const char *help, FunctionRequest given, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_auto(FunctionRequest) request = given;
    g_auto(GStrv) words = g_strdupv(argv);
    g_auto(Measuring) measuring = {.words = words};

    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, help);
    request_add_options(context, &request);
    if (!measuring_start(&measuring, context, &argc, &argv, error) ||
        !request_take_operands(&request, argv + 1, error) ||
        !functions_add(measuring.session, &request, error))
        return STATUS_BAD_INPUT;
    return measuring_finish(&measuring, error);
}

enum status command_run(int argc, char **argv, GError **error)
{
    return measure(argc, argv, "WORKLOAD... [CODE...]",
                   "Latency and reciprocal throughput of functions, in core cycles per call.",
                   run_help, (FunctionRequest){0}, error);
}

enum status command_compare(int argc, char **argv, GError **error)
{
    return measure(argc, argv, "WORKLOAD [CODE...] -f BASELINE -f OTHER...",
                   "Checks implementations against the first, then times them side by side.",
                   compare_help, (FunctionRequest){.cases.compares = TRUE}, error);
}

enum status command_expr(int argc, char **argv, GError **error)
{
    return measure(
        argc, argv, "PARAMETERS EXPRESSION... [CODE...]",
        "Times C expressions inline, with no call. Two or more are checked and compared.",
        expr_help, (FunctionRequest){.expressions = g_new0(char *, 1)}, error);
}
