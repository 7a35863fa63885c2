#include "cli/commands.h"
#include "cli/measuring.h"
#include "lib/result/machine_json.h"

#include <errno.h>
#include <stdlib.h>

static long empty_function(long value)
{
    return value;
}

LATPUT_FUNCTION(empty_subject, empty_function, long, *row);

static json_t *describe(int cpu, enum latput_counter counter, gboolean any_cpu, GError **error)
{
    const struct latput_options options = {
        .precision = 0.05, .max_seconds = 0.5, .counter = counter};
    struct latput_machine machine;
    struct latput_result floor;
    struct latput_error cause;
    g_autofree char *text = NULL;
    size_t size = 0;

    /* Unpinned, the library may move on from a disturbed CPU. */
    if (any_cpu)
        latput_time_function(&empty_subject, &(long){0}, 1, &options, &floor);
    if (!latput_machine_probe(&machine, cpu, counter, &cause)) {
        failure(error, "%s", cause.text);
        return NULL;
    }
    if (!any_cpu)
        latput_time_function(&empty_subject, &(long){0}, 1, &options, &floor);
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        failure(error, "cannot describe the machine: %s", g_strerror(errno));
        return NULL;
    }
    latput_machine_write(stream, &machine, floor.ghz, floor.throughput.cycles);
    fclose(stream);
    return json_loadb(text, size, 0, NULL);
}

enum status command_info(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(Output) output = {0};
    g_autofree char *cpu_text = NULL, *counter_text = NULL;
    int cpu;
    enum latput_counter counter = LATPUT_COUNTER_AUTO;
    const GOptionEntry entries[] = {
        {"cpu", 0, 0, G_OPTION_ARG_STRING, &cpu_text, "Describe this CPU", "N"},
        {"counter", 0, 0, G_OPTION_ARG_STRING, &counter_text, "auto, pmu or calibrated", "KIND"},
        {0},
    };

    g_option_context_set_summary(
        context,
        "The CPU, each counter with why it was or was not chosen, and what disturbs measurements.");
    g_option_context_set_description(context, "Examples:\n"
                                              "  latput info\n"
                                              "  latput info --cpu 4 --format json\n");
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_options(&output, context);
    if (!g_option_context_parse(context, &argc, &argv, error) ||
        (argc > 1 && !bad_input(error, "info takes no operand such as '%s'", argv[1])) ||
        !measuring_parse_place(cpu_text, counter_text, &cpu, &counter, error) ||
        !measuring_check_cpu(cpu, error) || !output_check(&output, error))
        return STATUS_BAD_INPUT;

    json_t *machine = describe(cpu, counter, cpu == LATPUT_ANY_CPU, error);
    if (!machine)
        return STATUS_FAILED;
    json_auto_t *document = session_new_document("info");
    json_object_set_new(document, "machine", machine);
    json_object_set_new(document, "results", json_array());
    return output_write(&output, document, error) ? STATUS_OK : STATUS_FAILED;
}
