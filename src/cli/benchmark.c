#include "cli/benchmark.h"

#include "base/text.h"
#include "build/code.h"

#define FOR_EACH_SETTING(SETTING, SECTION)                                \
    for (const Setting *(SETTING) = (Setting *)(SECTION)->settings->data; \
         (SETTING) < (Setting *)(SECTION)->settings->data + (SECTION)->settings->len; (SETTING)++)

void suite_options_add(SuiteOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &options->file, "The suite (latput.ini)", "FILE"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME, &options->against,
         "Check and time each benchmark beside that of this git revision", "REVISION"},
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &options->fail_above,
         "With --against: exit with 1 if one is slower by more than this", "PERCENT"},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

void suite_options_clear(SuiteOptions *options)
{
    g_free(options->file);
    g_free(options->against);
    g_free(options->fail_above);
}

void benchmark_clear(Benchmark *benchmark)
{
    request_clear(&benchmark->request);
    measuring_clear(&benchmark->measuring);
}

/* Returns the help text, which is GLib's only list of the options. */
static char *parse_words(Benchmark *benchmark, GPtrArray *words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(SuiteOptions) read_already = {0};
    int count = (int)words->len;

    g_ptr_array_add(words, NULL);
    char **argv = (char **)words->pdata;
    request_add_options(context, &benchmark->request);
    suite_options_add(&read_already, context);
    return measuring_parse(&benchmark->measuring, context, &count, &argv, error)
               ? g_option_context_get_help(context, FALSE, NULL)
               : NULL;
}

static gboolean refuse_key(const Setting *setting, const char *help, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(help, "\n", -1);

    g_strv_builder_add(builder, "workload");
    g_strv_builder_add(builder, "code");
    g_strv_builder_add(builder, "prepare");
    for (char **line = lines; *line; line++)
        if (text_capture("^  (?:-., )?--([\\w-]+)", *line))
            g_strv_builder_add(builder, text_capture("--([\\w-]+)", *line));
    g_auto(GStrv) keys = g_strv_builder_end(builder);
    g_autofree char *hint = text_suggest(setting->key, (const char **)keys);
    return origin_error(
        setting->origin, error, "no key '%.40s'%s", setting->key,
        *hint ? hint : "; the keys are workload, code, prepare and the long options of latput run");
}

static gboolean is_one_of(const char *word, const char *choices)
{
    return g_regex_match_simple(text_format("^(%s)$", choices), word,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Semicolons, as in GLib's lists, stand for repeating the key. */
static gboolean add_values(GPtrArray *words, const char *start, const Setting *setting,
                           GError **error)
{
    const gboolean is_list =
        is_one_of(setting->key, "code|function|build|arg|sweep|variant|include|feed|chain|include-"
                                "dir|define|library-dir|library|events");
    g_auto(GStrv) values = is_list ? syntax_split(setting->value, ';')
                                   : g_strdupv((char *[]){(char *)setting->value, NULL});

    if (!values || !*setting->value)
        return origin_error(setting->origin, error,
                            values ? "a value is missing" : "brackets or quotes do not match");
    for (char **value = values; *value; value++)
        if (**value)
            g_ptr_array_add(words, (char *)text_format("%s%s", start, *value));
    return TRUE;
}

static gboolean add_option(GPtrArray *words, const Setting *setting, const char *help,
                           GError **error)
{
    const char *ending =
        is_one_of(setting->key, "[\\w-]+")
            ? text_capture(text_format("^  (?:-., )?--%s([= ])", setting->key), help)
            : NULL;

    if (!ending)
        return refuse_key(setting, help, error);
    if (is_one_of(setting->key, "help|format|output|emit|label|file|against|fail-above"))
        return origin_error(setting->origin, error, "'%s' is not for one benchmark", setting->key);
    if (*ending == '=')
        return add_values(words, text_format("--%s=", setting->key), setting, error);
    if (is_one_of(setting->value, "true|yes|on|1"))
        g_ptr_array_add(words, (char *)text_format("--%s", setting->key));
    return is_one_of(setting->value, "true|yes|on|1|false|no|off|0") ||
           origin_error(setting->origin, error, "'%s' is true or false, not '%.40s'", setting->key,
                        setting->value);
}

/* Several files may share a line, unless it names one with spaces. */
static gboolean add_code(GPtrArray *operands, const Setting *setting, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    if (!add_values(values, "", setting, error))
        return FALSE;
    for (guint i = 0; i < values->len; i++) {
        g_auto(GStrv) names = NULL;
        if (g_file_test(values->pdata[i], G_FILE_TEST_EXISTS) ||
            !g_shell_parse_argv(values->pdata[i], NULL, &names, NULL))
            g_ptr_array_add(operands, values->pdata[i]);
        for (char **name = names; name && *name; name++)
            g_ptr_array_add(operands, (char *)text_intern(*name));
    }
    return TRUE;
}

static gboolean has_option(char **words, const char *option)
{
    for (; *words; words++)
        if (g_str_equal(*words, option) || g_str_has_prefix(*words, text_format("%s=", option)))
            return TRUE;
    return FALSE;
}

static gboolean list_words(const Section *section, char **command_line, GPtrArray *words,
                           GPtrArray *operands, GError **error)
{
    g_auto(Benchmark) empty = {0};
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const Setting *workload = NULL, *compiler = NULL;

    g_ptr_array_add(none, *command_line);
    g_autofree char *help = parse_words(&empty, none, error);
    g_ptr_array_add(words, *command_line);
    FOR_EACH_SETTING (setting, section) {
        const Setting *earlier = g_str_equal(setting->key, "workload") ? workload
                                 : g_str_equal(setting->key, "cc")     ? compiler
                                                                       : NULL;
        if (earlier && earlier->origin.line > section->origin.line)
            return origin_error(setting->origin, error, "line %u has given '%s' already%s",
                                earlier->origin.line, earlier->key,
                                earlier == compiler ? "; for several compilers, use build" : "");
        if (g_str_equal(setting->key, "workload"))
            workload = setting;
        else if (g_str_equal(setting->key, "cc"))
            compiler = setting;
        else if (g_str_equal(setting->key, "code") ? !add_code(operands, setting, error)
                                                   : !g_str_equal(setting->key, "prepare") &&
                                                         !add_option(words, setting, help, error))
            return FALSE;
    }
    if (compiler && !has_option(command_line, "--cc") && !add_option(words, compiler, help, error))
        return FALSE;
    while (*++command_line)
        g_ptr_array_add(words, *command_line);
    return workload ? add_values(operands, "", workload, error)
                    : origin_error(section->origin, error, "[%s] has no workload", section->name);
}

gboolean benchmark_read(Benchmark *benchmark, const Section *section, char **command_line,
                        double precision, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new(), operands = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;

    *benchmark = (Benchmark){section, .request.name = section->name,
                             .measuring.options.settings.precision = precision};
    if (!list_words(section, command_line, words, operands, error))
        return FALSE;
    g_ptr_array_add(operands, NULL);
    g_autofree char *help = parse_words(benchmark, words, &cause);
    /* The checks of a pair are those of a comparison. */
    benchmark->request.cases.compares = has_option(command_line, "--against");
    benchmark->request.cases.is_exhaustive &= benchmark->request.cases.compares;
    if (help && request_take_operands(&benchmark->request, (char **)operands->pdata, &cause) &&
        benchmark->request.workloads[1])
        code_refuse_kind(benchmark->request.workloads[0], &cause);
    return !cause || bad_input(error, "%s", benchmark_locate(section, cause->message));
}

static gboolean run_command(const Setting *setting, const char *folder, const char *temporary,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Step) step = step_new();
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(setting->value, NULL, &words, &cause))
        return origin_error(setting->origin, error, "%s", cause->message);
    for (char **word = words; *word; word++)
        if (is_one_of(*word, "&&|\\|\\|?|;|[<>]|cd"))
            return origin_error(setting->origin, error,
                                "no shell reads this, so '%s' has no meaning; give each command a "
                                "prepare line, or use sh -c",
                                *word);
    step_add_all(step, "", words);
    step->working_folder = folder;
    if (!steps_run(&step, 1, temporary, &cause))
        return origin_error(setting->origin, error, "%s", cause->message);
    const size_t length = strlen(step->output);
    return step->succeeded ||
           origin_error(setting->origin, error, "'%s' failed:\n%s", setting->value,
                        step->output + length - MIN(length, 2000));
}

gboolean benchmark_prepare(const Benchmark *benchmark, const char *folder, const char *temporary,
                           GHashTable *done, GError **error)
{
    const char *so_far = folder;

    /* A command may undo another, so only the same series as the last one's is left out. */
    FOR_EACH_SETTING (setting, benchmark->section)
        if (g_str_equal(setting->key, "prepare"))
            so_far = text_format("%s\n%s", so_far, setting->value);
    if (so_far == folder || g_hash_table_lookup(done, folder) == so_far)
        return TRUE;
    g_hash_table_remove(done, folder);
    FOR_EACH_SETTING (setting, benchmark->section)
        if (g_str_equal(setting->key, "prepare") && !run_command(setting, folder, temporary, error))
            return FALSE;
    g_hash_table_insert(done, (char *)folder, (char *)so_far);
    return TRUE;
}

static const char *signature_of(const Benchmark *benchmark)
{
    const char *text = *benchmark->request.workloads;
    g_autoptr(Prototype) prototype =
        strchr(text, '(') ? prototype_parse(text, benchmark->section->origin, NULL) : NULL;
    g_autoptr(GString) types = g_string_new(prototype ? prototype->result : NULL);

    for (guint i = 0; prototype && i < prototype->parameters->len; i++)
        g_string_append_printf(types, ",%s", prototype_parameter(prototype, i)->before);
    g_string_replace(types, "const", "", 0);
    g_string_replace(types, "restrict", "", 0);
    g_string_replace(types, " ", "", 0);
    return prototype ? text_intern(types->str) : NULL;
}

gboolean benchmark_is_called_alike(const Benchmark *one, const Benchmark *other)
{
    return !signature_of(one) || !signature_of(other) || signature_of(one) == signature_of(other);
}

gboolean benchmark_check_products(const Benchmark *benchmark, const Checkout *checkout,
                                  GError **error)
{
    char **lists[] = {benchmark->request.code.files, benchmark->request.code.functions,
                      benchmark->measuring.options.tools.library_folders};
    gboolean prepares = FALSE;

    FOR_EACH_SETTING (setting, benchmark->section)
        prepares |= g_str_equal(setting->key, "prepare");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **name = lists[i]; name && *name; name++) {
            const char *path =
                lists[i] == benchmark->request.code.functions ? code_path_of(*name) : *name;
            if (path && strchr(path, ':') && !g_file_test(path, G_FILE_TEST_EXISTS))
                return bad_input(error,
                                 "%s names a revision of its own, which does not go with --against",
                                 *name);
            if (prepares && path && !checkout_holds(checkout, path) &&
                !text_capture("^/(usr|lib|lib64|opt)/", path))
                return bad_input(error,
                                 "%s is outside the repository, so both revisions would prepare "
                                 "the same one; build within it",
                                 path);
        }
    return TRUE;
}

const char *benchmark_locate(const Section *section, const char *message)
{
    const char *first_line = text_capture("\\A(.*)", message);
    Origin origin = section->origin;
    size_t best = 0;

    FOR_EACH_SETTING (setting, section) {
        const gboolean has_key = g_str_has_prefix(message, text_format("--%s", setting->key));
        const size_t score = (has_key ? 1000 : 0) + ((has_key || strlen(setting->value) > 2) &&
                                                             strstr(first_line, setting->value)
                                                         ? strlen(setting->value)
                                                         : 0);
        if (score > best)
            origin = setting->origin;
        best = MAX(best, score);
    }
    return text_format("%s:%u: %s", origin.file, origin.line, message);
}
