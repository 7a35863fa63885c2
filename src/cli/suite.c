/* latput suite: a project's benchmarks, alone or each beside its old self. */
#include "base/outputs.h"
#include "base/text.h"
#include "cli/benchmark.h"
#include "cli/commands.h"
#include "cli/repeat.h"
#include "lib/stats/thresholds.h"
#include "report/gate.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const char help[] = "A NAME may be a glob. Each section of latput.ini is a benchmark:\n\n"
                           "  [crc]\n"
                           "  workload = uint32_t crc(const void *p, size_t n)\n"
                           "  code = src/crc.c\n"
                           "  arg = p=buffer(n)\n"
                           "  sweep = n=1..4096\n\n"
                           "'prepare' is a command to run first, and the other keys are the long "
                           "options of latput run.\n\n"
                           "Examples:\n"
                           "  latput suite -o results.json\n"
                           "  latput suite 'crc*' --against HEAD\n"
                           "  latput suite --against main --fail-above 1% --format markdown\n";

struct suite {
    char **words, **names;
    const char *temporary;
    double limit; /* of the ratio; NAN without a gate */
    Checkout checkout;
    GPtrArray *sections, *old_sections;
    GHashTable *prepared;
    json_t *document, *removed;
    double measuring_seconds;
    enum status status;
};

static void suite_clear(struct suite *suite)
{
    g_strfreev(suite->words);
    g_strfreev(suite->names);
    g_clear_pointer(&suite->sections, g_ptr_array_unref);
    g_clear_pointer(&suite->old_sections, g_ptr_array_unref);
    g_hash_table_unref(suite->prepared);
    json_decref(suite->removed);
}
typedef struct suite Suite;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suite, suite_clear)

static gboolean is_wanted(char **names, const char *name)
{
    gboolean is_so = !*names;

    for (; *names; names++)
        is_so |= g_pattern_match_simple(*names, name);
    return is_so;
}

static gboolean read_benchmark(const Suite *suite, const Section *section, Benchmark *benchmark,
                               GError **error)
{
    return benchmark_read(
        benchmark, section, suite->words,
        fmin(LATPUT_DEFAULT_PRECISION, fmax(suite->limit - 1, isnan(suite->limit) ? 1 : 1e-3)),
        error);
}

/* Its results, or NULL. The old code's own faults do not count. */
static json_t *measure(Suite *suite, Benchmark *benchmark, GError **error)
{
    g_autoptr(Session) session = session_new("suite", &benchmark->measuring.options, error);

    if (!session || !functions_add(session, &benchmark->request, error) ||
        !outputs_check_none_refused(error) || !session_run(session, error))
        return NULL;
    json_t *results = json_object_get(session->document, "results");
    repeat_add_commands(session->document, NULL);
    suite->measuring_seconds += session->measuring_seconds;
    if (!json_object_get(suite->document, "machine"))
        json_object_set(suite->document, "machine", json_object_get(session->document, "machine"));
    for (size_t i = 0; i < json_array_size(results); i++)
        if (json_object_get(json_array_get(results, i), "error") &&
            !(benchmark->request.pairing && json_object_get(json_array_get(results, i), "commit")))
            suite->status = MAX(suite->status, session->status);
    return json_incref(results);
}

/* Each further attempt has other places for the code, and other inputs. */
static json_t *measure_until_judged(Suite *suite, Benchmark *benchmark, GError **error)
{
    json_auto_t *attempts = json_array();
    Pairing *pairing = benchmark->request.pairing;
    struct latput_settings *settings = &benchmark->measuring.options.settings;
    json_t *results;

    settings->ratio_limit = isnan(suite->limit) ? 0 : suite->limit;
    do {
        pairing->placement = json_array_size(attempts);
        settings->seed += pairing->placement > 0;
        if (!isnan(suite->limit) && !benchmark->measuring.has_time_limit) {
            settings->max_seconds = LATPUT_GATE_SECONDS * (1 << pairing->placement);
            settings->max_seconds_with_waits = LATPUT_GATE_PATIENCE * settings->max_seconds;
        }
        g_ptr_array_set_size(pairing->removed, 0);
        if (!(results = measure(suite, benchmark, error)))
            return NULL;
        json_array_append_new(attempts, results);
    } while (!isnan(suite->limit) && gate_judge(attempts, suite->limit) && !spawn_interrupt());
    return json_incref(results);
}

static guint count_builds(const Benchmark *benchmark)
{
    return benchmark->request.code.commands ? g_strv_length(benchmark->request.code.commands) : 1;
}

/* The old code is built as its own suite says, if that has the benchmark. It gets today's inputs.
 */
static gboolean add_old_builds(Suite *suite, const Benchmark *benchmark, GPtrArray *builds,
                               const char **remark, GError **error)
{
    const Section *section = sections_find(suite->old_sections, benchmark->section->name);
    g_auto(Benchmark) own = {0};
    const Benchmark *old = section && read_benchmark(suite, section, &own, NULL) &&
                                   count_builds(&own) == count_builds(benchmark)
                               ? &own
                               : benchmark;

    *remark = old == &own ? NULL
              : section   ? "the old code is built with today's options, as its own do not fit"
                          : "the old suite lacks it, so the old code is built with today's options";
    if (!benchmark_is_called_alike(old, benchmark))
        return bad_input(error, "its prototype has changed");
    if (!benchmark_check_products(old, &suite->checkout, error) ||
        !benchmark_prepare(old, checkout_path(&suite->checkout, "."), suite->temporary,
                           suite->prepared, error) ||
        !builds_add(builds, &old->request.code, &old->measuring.options.tools, &suite->checkout,
                    error))
        return FALSE;
    for (guint i = 0; i < builds->len; i++)
        ((Build *)builds->pdata[i])->includes = g_strdupv(old->request.cases.includes);
    return TRUE;
}

static json_t *with_remark(json_t *results, const char *remark)
{
    for (size_t i = 0; remark && i < json_array_size(results); i++)
        json_object_set_new(json_array_get(results, i), "old-code", text_to_json(remark));
    return results;
}

static json_t *measure_alone_instead(Suite *suite, Benchmark *benchmark, const char *problem,
                                     GError **error)
{
    benchmark->request.cases.compares = FALSE;
    return with_remark(measure(suite, benchmark, error), problem);
}

/* Both sides are in one program, so where both fail, the old one may have done it. */
static const char *shared_error(const json_t *results)
{
    const char *message = json_string_value(json_object_get(json_array_get(results, 0), "error"));

    for (size_t i = 1; i < json_array_size(results); i++)
        message = json_object_get(json_array_get(results, i), "error") ? message : NULL;
    return json_object_get(json_array_get(results, 0), "commit") ? message : NULL;
}

static json_t *measure_in_pairs(Suite *suite, Benchmark *benchmark, GError **error)
{
    g_autoptr(GPtrArray) builds = builds_new(), removed = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    FunctionRequest *request = &benchmark->request;
    Pairing pairing = {.removed = removed};
    const enum status before = suite->status;
    const char *remark = NULL;

    if (!benchmark_check_products(benchmark, &suite->checkout, error))
        return NULL;
    if (!add_old_builds(suite, benchmark, builds, &remark, &cause))
        return measure_alone_instead(suite, benchmark,
                                     checkout_reword(&suite->checkout, cause->message), error);
    if (!builds_add(builds, &request->code, &benchmark->measuring.options.tools, &(Checkout){0},
                    error))
        return NULL;
    request->builds = builds;
    request->pairing = &pairing;
    json_t *results = measure_until_judged(suite, benchmark, &cause);
    request->builds = NULL;
    request->pairing = NULL;
    for (guint i = 0; i < removed->len; i++)
        json_array_append_new(suite->removed, text_to_json(text_format("%s/%s", request->name,
                                                                       (char *)removed->pdata[i])));
    const char *problem = results           ? shared_error(results)
                          : pairing.problem ? pairing.problem
                                            : cause->message;
    if (problem && !spawn_interrupt()) {
        suite->status = before;
        problem = checkout_reword(&suite->checkout, problem);
        json_decref(results);
        return measure_alone_instead(suite, benchmark, problem, error);
    }
    return with_remark(results,
                       json_object_get(json_array_get(results, 0), "commit") ? remark : NULL);
}

static json_t *results_of(Suite *suite, const Section *section)
{
    g_auto(Benchmark) benchmark = {0};
    g_autoptr(GError) error = NULL;
    json_t *results = NULL;
    const gboolean is_ready =
        read_benchmark(suite, section, &benchmark, &error) &&
        benchmark_prepare(&benchmark, text_intern("."), suite->temporary, suite->prepared, &error);

    if (is_ready)
        results = (suite->checkout.folder ? measure_in_pairs : measure)(suite, &benchmark, &error);
    if (results || spawn_interrupt())
        return results;
    suite->status = MAX(suite->status, status_of(error));
    return json_pack(
        "[{s:o, s:s, s:{}, s:n, s:n, s:o}]", "name", text_to_json(section->name), "variant", "",
        "parameters", "latency", "reciprocal-throughput", "error",
        text_to_json(is_ready ? benchmark_locate(section, error->message) : error->message));
}

static void run_sections(Suite *suite)
{
    json_t *all = json_array();

    json_object_set_new(suite->document, "results", all);
    for (guint i = 0; i < suite->sections->len && !spawn_interrupt(); i++) {
        const Section *section = suite->sections->pdata[i];
        json_auto_t *results =
            is_wanted(suite->names, section->name) ? results_of(suite, section) : NULL;
        for (size_t j = 0; j < json_array_size(results); j++) {
            json_t *result = json_array_get(results, j);
            json_object_set_new(result, "benchmark", text_to_json(section->name));
            suite->status = MAX(suite->status, gate_is_tripped(result) ? STATUS_FAILED : STATUS_OK);
            json_array_append(all, result);
        }
    }
    for (guint i = 0; suite->old_sections && i < suite->old_sections->len; i++) {
        const char *name = ((Section *)suite->old_sections->pdata[i])->name;
        if (is_wanted(suite->names, name) && !sections_find(suite->sections, name))
            json_array_append_new(suite->removed, text_to_json(name));
    }
    json_object_set_new(suite->document, "measuring-seconds", json_real(suite->measuring_seconds));
    if (spawn_interrupt())
        json_object_set_new(suite->document, "interrupted", json_true());
}

static gboolean read_sections(Suite *suite, const char *path, GError **error)
{
    g_autofree char *text = text_read_file(path, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    if (!text || !(suite->sections = suite_file_parse(text, path, error)))
        return FALSE;
    for (guint i = 0; i < suite->sections->len; i++)
        g_strv_builder_add(builder, ((Section *)suite->sections->pdata[i])->name);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    for (char **name = suite->names; *name; name++) {
        char **match = known;
        while (*match && !g_pattern_match_simple(*name, *match))
            match++;
        g_autofree char *hint = *match ? NULL : text_suggest(*name, (const char **)known);
        if (hint)
            return bad_input(error, "%s has no benchmark '%s'%s", path, *name, hint);
    }
    return TRUE;
}

static gboolean open_revision(Suite *suite, const SuiteOptions *options, const char *path,
                              GError **error)
{
    if (options->fail_above && !options->against)
        return bad_input(error,
                         "--fail-above needs a revision to judge against, as in --against main");
    if (!options->against)
        return TRUE;
    if ((options->fail_above &&
         !text_to_fraction("--fail-above", options->fail_above, &suite->limit, error)) ||
        !checkout_make(&suite->checkout, options->against, path,
                       text_format("%s/tree", suite->temporary), error))
        return FALSE;
    const char *old_path = checkout_path(&suite->checkout, path);
    g_autofree char *text = text_read_file(old_path, NULL);
    json_t *against = json_pack("{s:o, s:s, s:O}", "revision", text_to_json(options->against),
                                "commit", suite->checkout.commit, "removed", suite->removed);
    suite->old_sections =
        text ? suite_file_parse(text, checkout_reword(&suite->checkout, old_path), NULL) : NULL;
    if (options->fail_above)
        json_object_set_new(against, "fail-above", json_real(suite->limit++));
    json_object_set_new(suite->document, "against", against);
    return TRUE;
}

/* Its paths are from the folder that the suite is in. */
static gboolean run_in_folder(Suite *suite, const char *path, GError **error)
{
    g_autofree char *start = g_get_current_dir(), *folder = g_path_get_dirname(path);

    if (chdir(folder) != 0)
        return bad_input(error, "%s: %s", folder, g_strerror(errno));
    g_unsetenv("PWD");
    run_sections(suite);
    return chdir(start) == 0 || bad_input(error, "%s: %s", start, g_strerror(errno));
}

/* Without a measurement there is no machine, and so no document. */
static enum status fail_with_all_errors(const Suite *suite, GError **error)
{
    const json_t *results = json_object_get(suite->document, "results");
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(results); i++)
        g_string_append_printf(
            text, "%s%s", i ? "\n" : "",
            json_string_value(json_object_get(json_array_get(results, i), "error")));
    (suite->status == STATUS_BAD_INPUT ? bad_input : failure)(
        error, "%s", text->len ? text->str : "interrupted");
    return suite->status;
}

enum status command_suite(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[NAME...]");
    g_auto(SuiteOptions) options = {0};
    g_auto(Measuring) measuring = {0};
    g_auto(Suite) suite = {g_strdupv(argv), .limit = NAN,
                           .prepared = g_hash_table_new(g_str_hash, g_str_equal),
                           .removed = json_array()};

    g_option_context_set_summary(
        context, "Runs the benchmarks of a project, all or by name, into one result.");
    g_option_context_set_description(context, help);
    suite_options_add(&options, context);
    if (!measuring_start(&measuring, context, &argc, &argv, error))
        return STATUS_BAD_INPUT;
    if (measuring.options.emit)
        return bad_input(error, "--emit does not go with a suite; use it with latput run"),
               STATUS_BAD_INPUT;
    const char *path = options.file ? options.file : "latput.ini";
    suite.names = g_strdupv(argv + 1);
    suite.temporary = measuring.session->tools->folder;
    suite.document = measuring.session->document;
    if (!read_sections(&suite, path, error) || !open_revision(&suite, &options, path, error) ||
        !run_in_folder(&suite, path, error))
        return STATUS_BAD_INPUT;
    return json_object_get(suite.document, "machine")
               ? measuring_write(&measuring, suite.document, suite.status, error)
               : fail_with_all_errors(&suite, error);
}
