#include "cli/commands.h"
#include "cli/measuring.h"
#include "insn/isa.h"
#include "insn/planner.h"
#include "insn/snippet.h"

static const char summary[] =
    "Measures the latency of each path through an instruction, and its reciprocal throughput, in\n"
    "core cycles. latput picks the registers and builds the loops. A form's name from\n"
    "'latput table instructions' works too. To time code exactly as written, use 'latput asm'.";

static Form *parse_instruction(Session *session, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) code = snippet_assemble(session, &(Source){"instruction", text}, 1, &cause);

    if (code && g_bytes_get_size(code) > 0)
        return isa_parse(text, code, error);
    if (code) {
        bad_input(error, "'%s' is not an instruction", text);
        return NULL;
    }
    const char *place = "instruction:1: ", *message = cause->message;
    g_set_error(error, cause->domain, cause->code, "'%s': %s", text,
                message + (g_str_has_prefix(message, place) ? strlen(place) : 0));
    return NULL;
}

static Form *take_named_form(const char *name)
{
    g_autoptr(GPtrArray) catalogue = isa_catalogue();

    for (guint i = 0; i < catalogue->len; i++)
        if (g_ascii_strcasecmp(((Form *)catalogue->pdata[i])->name, name) == 0)
            return g_ptr_array_steal_index(catalogue, i);
    return NULL;
}

static gboolean plan(Planner *planner, Session *session, const char *argument, GError **error)
{
    g_autofree char *text = g_strstrip(g_utf8_make_valid(argument, -1));
    g_autoptr(Form) form = parse_instruction(session, text, error);

    if (!form)
        form = take_named_form(text);
    if (!form)
        return FALSE;
    g_clear_error(error);
    planner_add(planner, form, text);
    return TRUE;
}

static gboolean lacks_quotes(char **arguments)
{
    for (; *arguments; arguments++)
        if (g_str_has_suffix(*arguments, ",") && !strchr(*arguments, ' '))
            return TRUE;
    return FALSE;
}

enum status command_insn(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("'INSTRUCTION'...");
    g_autofree char *examples = g_strdup_printf("Examples:\n  latput insn %s\n"
                                                "  latput insn '%s' --format json\n",
                                                isa_example_instructions, isa_example_snippet);
    g_auto(Measuring) measuring = {0};
    g_auto(Planner) planner;

    planner_init(&planner, DETAIL_FULL);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
    if (!measuring_start(&measuring, context, &argc, &argv, error))
        return STATUS_BAD_INPUT;
    if (argc < 2 || lacks_quotes(argv)) {
        bad_input(error, "insn needs instructions, each in quotes: latput insn %s",
                  isa_example_instructions);
        return STATUS_BAD_INPUT;
    }
    for (int i = 1; i < argc; i++)
        if (!plan(&planner, measuring.session, argv[i], error))
            return STATUS_BAD_INPUT;
    if (!planner_queue(&planner, measuring.session, error))
        return STATUS_BAD_INPUT;
    return measuring_finish(&measuring, error);
}
