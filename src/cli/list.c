#include "cli/commands.h"
#include "cli/events.h"
#include "workload/operand.h"

#include <stdio.h>

static void print_summary(const Workload *workload)
{
    printf("  %-12s", workload->name);
    for (guint i = 0; i < workload->variants->len; i++)
        printf(" %s", ((Variant *)workload->variants->pdata[i])->name);
    putchar('\n');
}

static gboolean print_all(GError **error)
{
    g_auto(GStrv) names = workload_shipped_names(NULL);
    const char *group = NULL;

    for (char **name = names; *name; name++) {
        g_autoptr(Workload) workload = workload_open(*name, error);
        if (!workload)
            return FALSE;
        if (g_strcmp0(group, workload->group) != 0)
            printf("%s%-14s variants (the first is the default)\n", group ? "\n" : "",
                   workload->group);
        group = workload->group;
        print_summary(workload);
    }
    return TRUE;
}

enum status command_list(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[NAME...]");
    gboolean events = FALSE, names_only = FALSE;
    const GOptionEntry entries[] = {
        {"events", 0, 0, G_OPTION_ARG_NONE, &events, "List this CPU's events instead", NULL},
        {"names", 0, 0, G_OPTION_ARG_NONE, &names_only, "Only the names, one on each line", NULL},
        {0},
    };

    g_option_context_set_summary(
        context, "The shipped workloads and their variants; with a NAME, its inputs file.");
    g_option_context_set_description(context, "Examples:\n"
                                              "  latput list\n"
                                              "  latput list expf > my_expf-inputs\n"
                                              "  latput list --events\n");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return STATUS_BAD_INPUT;
    if (events) {
        events_list();
    } else if (names_only) {
        g_auto(GStrv) names = workload_shipped_names(NULL);
        for (char **name = names; *name; name++)
            puts(*name);
    } else if (argc == 1) {
        print_all(error);
    }
    for (int i = 1; i < argc; i++) {
        const char *text = workload_shipped_text(argv[i], error);
        if (!text)
            return STATUS_BAD_INPUT;
        fputs(text, stdout);
    }
    return STATUS_OK;
}
