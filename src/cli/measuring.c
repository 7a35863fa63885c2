#include "cli/measuring.h"

#include "base/outputs.h"
#include "base/text.h"
#include "cli/events.h"
#include "cli/repeat.h"
#include "lib/stats/thresholds.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_SECONDS 5.0
/* A host can keep a sibling busy for seconds on end, and a right figure is worth the wait. */
#define DEFAULT_SECONDS_WITH_WAITS 8.0

/* Options as typed. */
struct typed {
    char *precision, *max_time, *timeout, *seed, *cpu, *counter;
    char **events, **cc, **cflags;
    gboolean raw_rounds;
};

void measuring_clear(Measuring *measuring)
{
    SessionOptions *options = &measuring->options;

    g_clear_pointer(&measuring->session, session_free);
    output_clear(&measuring->output);
    g_strfreev(options->events);
    g_free(options->emit);
    g_free(options->label);
    toolchain_options_clear(&options->tools);
}

static void add_options(GOptionContext *context, SessionOptions *options, struct typed *typed)
{
    ToolchainOptions *tools = &options->tools;
    const GOptionEntry entries[] = {
        {"precision", 0, 0, G_OPTION_ARG_STRING, &typed->precision,
         "Stop at this half-width of the 95% interval (1%)", "PERCENT"},
        {"max-time", 0, 0, G_OPTION_ARG_STRING, &typed->max_time,
         "Give up on the precision after this long, for each result", "SECONDS"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &typed->timeout, "Fail a call that takes longer (5)",
         "SECONDS"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &typed->seed, "Seed of the generated inputs (1)", "N"},
        {"cpu", 0, 0, G_OPTION_ARG_STRING, &typed->cpu, "Measure on this CPU only", "N"},
        {"counter", 0, 0, G_OPTION_ARG_STRING, &typed->counter, "auto, pmu or calibrated", "KIND"},
        {"events", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed->events,
         "Count these too; see latput list --events", "NAME,..."},
        {"raw-rounds", 0, 0, G_OPTION_ARG_NONE, &typed->raw_rounds,
         "Keep every round's figures in the JSON", NULL},
        {"label", 0, 0, G_OPTION_ARG_STRING, &options->label, "Name this run's column in reports",
         "TEXT"},
        {"emit", 0, 0, G_OPTION_ARG_FILENAME, &options->emit,
         "Write a static program that measures and prints JSON", "PROGRAM"},
        {"cc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->cc, "The C compiler ($CC, or cc)",
         "COMMAND"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->cflags, "Its flags, after -O2",
         "FLAGS"},
        {"include-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &tools->include_folders,
         "Search for headers here", "DIR"},
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &tools->defines, "Define a macro",
         "NAME[=VALUE]"},
        {"library-dir", 'L', 0, G_OPTION_ARG_FILENAME_ARRAY, &tools->library_folders,
         "Search for libraries here", "DIR"},
        {"library", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &tools->libraries, "Link with a library",
         "NAME"},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

/* Such as "-l" and "--library". The help text is the only list of its options that GLib gives. */
static GStrv options_with_values(GOptionContext *context)
{
    g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
    g_auto(GStrv) lines = g_strsplit(help, "\n", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "=", 2);
        if (!g_str_has_prefix(*line, "  -") || !parts[1] || strstr(g_strchug(parts[0]), "  "))
            continue;
        g_auto(GStrv) spellings = g_strsplit(parts[0], ", ", -1);
        for (char **name = spellings; *name; name++)
            g_strv_builder_add(names, *name);
    }
    return g_strv_builder_end(names);
}

/* GLib wants "-l m" where compilers take "-lm". The words live as long as the program. */
static void detach_values(GOptionContext *context, int *argc, char ***argv)
{
    static char **words;
    g_auto(GStrv) names = options_with_values(context);
    const char *const *takes_value = (const char *const *)names;
    char **word = *argv;
    int count = 0;

    words = g_renew(char *, words, 2 * *argc + 1);
    for (; *word && !g_str_equal(*word, "--"); word++) {
        g_autofree char *start = g_strndup(*word, 2);
        words[count++] = *word;
        if (g_strv_contains(takes_value, *word)) {
            if (word[1])
                words[count++] = *++word;
        } else if (g_strv_contains(takes_value, start)) {
            words[count - 1] = (char *)g_intern_string(start);
            words[count++] = *word + 2;
        }
    }
    while (*word)
        words[count++] = *word++;
    words[count] = NULL;
    *argc = count;
    *argv = words;
}

/* GLib leaves "--" among the operands if one that follows it starts with a dash. */
static void drop_separator(int *argc, char **argv)
{
    for (int i = 1; i < *argc; i++)
        if (g_str_equal(argv[i], "--")) {
            memmove(&argv[i], &argv[i + 1], ((*argc)-- - i) * sizeof *argv);
            return;
        }
}

static gboolean parse_seconds(const char *option, const char *text, double *seconds, GError **error)
{
    return !text || (text_to_number(text, seconds) && *seconds > 0) ||
           bad_input(error, "%s takes a positive number of seconds, not '%s'", option, text);
}

static gboolean parse_whole(const char *option, const char *text, gint64 most, gint64 *number,
                            GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, 0, most, number, NULL) ||
           bad_input(error, "%s takes a whole number from 0 to %" G_GINT64_FORMAT ", not '%s'",
                     option, most, text);
}

gboolean measuring_parse_place(const char *cpu_text, const char *counter_text, int *cpu,
                               enum latput_counter *counter, GError **error)
{
    static const char *const counters[] = {"auto", "pmu", "calibrated"};
    gint64 number = LATPUT_ANY_CPU;

    if (!parse_whole("--cpu", cpu_text, CPU_SETSIZE - 1, &number, error))
        return FALSE;
    *cpu = (int)number;
    if (counter_text) {
        *counter = 0;
        while (*counter < G_N_ELEMENTS(counters) &&
               g_ascii_strcasecmp(counter_text, counters[*counter]) != 0)
            ++*counter;
        if (*counter == G_N_ELEMENTS(counters))
            return bad_input(error, "--counter is auto, pmu or calibrated, not '%s'", counter_text);
    }
    return TRUE;
}

gboolean measuring_check_cpu(int cpu, GError **error)
{
    struct latput_place place;
    struct latput_error cause;
    cpu_set_t allowed;

    return cpu == LATPUT_ANY_CPU || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
           latput_place_choose(&place, cpu, &allowed, "/sys", &cause) ||
           bad_input(error, "--cpu: %s", cause.text);
}

static gboolean interpret(const struct typed *typed, SessionOptions *options, GError **error)
{
    struct latput_settings *settings = &options->settings;
    gint64 seed = 1;

    if (typed->precision &&
        !text_to_fraction("--precision", typed->precision, &settings->precision, error))
        return FALSE;
    if (!(settings->precision > 0 && settings->precision < 1))
        return bad_input(error, "--precision must lie between 0%% and 100%%");
    if (typed->cc && typed->cc[1])
        return bad_input(
            error,
            "--cc is given twice; to set compilers side by side, use --build '%s' --build '%s'",
            typed->cc[0], typed->cc[1]);
    options->tools.cc = g_strdup(typed->cc ? typed->cc[0] : NULL);
    options->tools.cflags = typed->cflags ? g_strjoinv(" ", typed->cflags) : NULL;
    options->events = events_split(typed->events);
    if (!parse_whole("--seed", typed->seed, G_MAXINT64, &seed, error))
        return FALSE;
    settings->seed = seed;
    settings->keeps_raw_rounds = typed->raw_rounds;
    return parse_seconds("--max-time", typed->max_time, &settings->max_seconds, error) &&
           parse_seconds("--timeout", typed->timeout, &settings->timeout_seconds, error) &&
           measuring_parse_place(typed->cpu, typed->counter, &settings->cpu, &settings->counter,
                                 error) &&
           /* An emitted program checks these on the machine that it runs on. */
           (options->emit ||
            (measuring_check_cpu(settings->cpu, error) && events_check(options->events, error)));
}

gboolean measuring_parse(Measuring *measuring, GOptionContext *context, int *argc, char ***argv,
                         GError **error)
{
    SessionOptions *options = &measuring->options;
    struct latput_settings *settings = &options->settings;
    struct typed typed = {0};

    settings->precision = settings->precision ? settings->precision : LATPUT_DEFAULT_PRECISION;
    gboolean has_own_limit = settings->max_seconds > 0;
    settings->max_seconds = has_own_limit ? settings->max_seconds : LATPUT_DEFAULT_MAX_SECONDS;
    settings->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    output_add_options(&measuring->output, context);
    add_options(context, options, &typed);
    detach_values(context, argc, argv);
    gboolean parsed =
        g_option_context_parse(context, argc, argv, error) && interpret(&typed, options, error);
    drop_separator(argc, *argv);

    measuring->has_time_limit = typed.max_time != NULL;
    settings->max_seconds_with_waits =
        has_own_limit || typed.max_time ? settings->max_seconds : DEFAULT_SECONDS_WITH_WAITS;
    char *texts[] = {typed.precision, typed.max_time, typed.timeout,
                     typed.seed,      typed.cpu,      typed.counter};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(typed.events);
    g_strfreev(typed.cc);
    g_strfreev(typed.cflags);
    return parsed;
}

gboolean measuring_start(Measuring *measuring, GOptionContext *context, int *argc, char ***argv,
                         GError **error)
{
    SessionOptions *options = &measuring->options;

    return measuring_parse(measuring, context, argc, argv, error) &&
           output_check(&measuring->output, error) &&
           (!options->emit || outputs_declare("--emit", options->emit, error)) &&
           (measuring->session = session_new((*argv)[0], options, error));
}

/* Says what failed where the results themselves go out of sight. */
static gboolean report_errors(const Measuring *measuring, json_t *results)
{
    gboolean in_sight =
        !measuring->output.path && !measuring->output.format && isatty(STDOUT_FILENO);
    gboolean any_measured = FALSE;
    size_t index;
    json_t *result;

    json_array_foreach (results, index, result) {
        const char *message = json_string_value(json_object_get(result, "error"));
        const char *variant = json_string_value(json_object_get(result, "variant"));
        any_measured |= json_is_object(json_object_get(result, "latency")) ||
                        json_is_object(json_object_get(result, "reciprocal-throughput"));
        if (message && !in_sight)
            fprintf(stderr, "latput: %s%s%s: %s\n",
                    json_string_value(json_object_get(result, "name")),
                    variant && *variant ? " " : "", variant ? variant : "", message);
    }
    return any_measured;
}

enum status measuring_write(Measuring *measuring, json_t *document, enum status status,
                            GError **error)
{
    gboolean any_measured = report_errors(measuring, json_object_get(document, "results"));

    if (!output_write(&measuring->output, document, error))
        return STATUS_FAILED;
    return MAX(status, any_measured ? STATUS_OK : STATUS_FAILED);
}

enum status measuring_finish(Measuring *measuring, GError **error)
{
    if (!outputs_check_none_refused(error))
        return STATUS_BAD_INPUT;
    if (!session_run(measuring->session, error))
        return STATUS_FAILED;
    if (measuring->options.emit)
        return STATUS_OK;
    if (measuring->words)
        repeat_add_commands(measuring->session->document, measuring->words);
    return measuring_write(measuring, measuring->session->document, measuring->session->status,
                           error);
}
