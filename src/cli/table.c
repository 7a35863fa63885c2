#include "insn/table.h"
#include "build/functions.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "workload/operand.h"

/* Thousands of results: one that will not settle must not hold up the rest. */
#define TABLE_MAX_SECONDS 0.1

static const char *const parts[] = {"instructions", "libm", "string", NULL};

static gboolean add_functions(Session *session, const char *group, const char *filter, guint *count,
                              GError **error)
{
    g_auto(GStrv) shipped = workload_shipped_names(group);
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();

    for (char **name = shipped; *name; name++)
        if (!filter || g_pattern_match_simple(filter, *name))
            g_strv_builder_add(chosen, *name);
    g_auto(GStrv) names = g_strv_builder_end(chosen);
    FunctionRequest request = {names, .cases.variants = (char *[]){"*", NULL}};
    *count += g_strv_length(names);
    return !names[0] || functions_add(session, &request, error);
}

static gboolean add_parts(Session *session, const char *const *wanted, const char *filter,
                          GError **error)
{
    g_autoptr(GError) no_instructions = NULL;
    guint functions = 0;

    for (const char *const *part = wanted; *part; part++)
        if (!g_strv_contains(parts, *part))
            return bad_input(error, "no table '%s'; there are instructions, libm and string",
                             *part);
    gboolean has_instructions =
        g_strv_contains(wanted, parts[0]) && insn_table_add(session, filter, &no_instructions);
    for (const char *const *group = parts + 1; *group; group++)
        if (g_strv_contains(wanted, *group) &&
            !add_functions(session, *group, filter, &functions, error))
            return FALSE;
    if (no_instructions && !insn_table_is_built_in && wanted == parts) {
        g_printerr("latput: warning: %s\n", no_instructions->message);
        g_clear_error(&no_instructions);
    }
    /* A filter may well name only functions. */
    if (no_instructions && !(filter && functions > 0)) {
        g_propagate_error(error, g_steal_pointer(&no_instructions));
        return FALSE;
    }
    return has_instructions || functions > 0 ||
           bad_input(error, "nothing matches --filter '%s'", filter);
}

enum status command_table(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[instructions|libm|string]...");
    g_auto(Measuring) measuring = {.options.settings.max_seconds = TABLE_MAX_SECONDS};
    g_autofree char *filter = NULL;
    const GOptionEntry entries[] = {
        {"filter", 0, 0, G_OPTION_ARG_STRING, &filter,
         "Only the instructions or functions that match", "GLOB"},
        {0},
    };

    g_option_context_set_summary(
        context,
        "This CPU's cycle table: all three parts, or those named. Ctrl-C keeps what is measured.");
    g_option_context_set_description(context, "Examples:\n"
                                              "  latput table -o cpu.json\n"
                                              "  latput table libm --format markdown\n"
                                              "  latput table instructions --filter 'vfmadd*'\n");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!measuring_start(&measuring, context, &argc, &argv, error) ||
        !add_parts(measuring.session, argc > 1 ? (const char *const *)argv + 1 : parts, filter,
                   error))
        return STATUS_BAD_INPUT;
    return measuring_finish(&measuring, error);
}
