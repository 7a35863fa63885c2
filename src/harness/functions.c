#include "harness/functions.h"

#include "base/assets.h"
#include "harness/source.h"

enum { FUNCTION_WEIGHT = 30 };

/* One workload on its way to a worker. */
struct build {
    Worker *worker;
    Workload *workload;
    Harness harness;
    char *object;
    Step *step; /* borrowed, while it is due or has just run */
};

struct builder {
    Session *session;
    const FunctionRequest *request;
    GPtrArray *builds;
    Code *code;
    char **vector_flags;
};

static void build_free(gpointer any)
{
    struct build *build = any;
    g_clear_pointer(&build->worker, worker_free);
    g_clear_pointer(&build->harness.cases, g_ptr_array_unref);
    g_clear_pointer(&build->harness.targets, g_ptr_array_unref);
    g_clear_pointer(&build->workload, workload_free);
    g_free(build->object);
    g_free(build);
}

static struct build *build_at(const struct builder *builder, guint index)
{
    return builder->builds->pdata[index];
}

static gboolean has_buffers(const GPtrArray *cases)
{
    const Case *one = cases->pdata[0];
    for (guint i = 0; i < one->specs->len; i++)
        if (spec_is_buffer(one->specs->pdata[i]))
            return TRUE;
    return FALSE;
}

static struct build *open_build(const FunctionRequest *request, const char *operand,
                                const GPtrArray *assignments)
{
    struct build *build = g_new0(struct build, 1);
    GError *error = NULL;
    Workload *workload = build->workload = workload_open(operand, &error);

    build->worker = worker_new(workload ? workload->prototype->name : operand);
    if (workload)
        build->harness = (Harness){workload,
                                   &request->cases,
                                   cases_new(workload, assignments, &request->cases, &error),
                                   g_ptr_array_new_with_free_func(target_free),
                                   request->as_rivals,
                                   workload->header_may_declare &&
                                       workload->includes->len + workload->sources->len > 0,
                                   request->batched || request->cases.sweeps ? MAX_FUNCTIONS : 1};
    if (build->harness.cases && request->cases.cold && build->harness.cases->len > 0 &&
        !has_buffers(build->harness.cases))
        bad_input(&error, "--cold evicts buffers and strings, and %s has none",
                  build->worker->name);
    build->worker->error = error;
    return build;
}

static gboolean check_assignment(const struct builder *builder, const GPtrArray *assignments,
                                 const Spec *spec, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const Prototype *prototype = NULL;

    for (guint i = 0; i < builder->builds->len; i++) {
        const Workload *workload = build_at(builder, i)->workload;
        if (!workload || cases_use(workload, assignments, &builder->request->cases, spec))
            return TRUE;
        prototype = workload->prototype;
    }
    for (guint i = 0; prototype && i < prototype->parameters->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               prototype_parameter(prototype, i)->name);
    return origin_error(spec->origin, error, "no parameter '%s'; %s has %s", spec->name,
                        prototype ? prototype->name : "", names->len ? names->str : "none");
}

/* Drops the workloads with no matching variant, unless that is all of them. */
static gboolean check_variants(struct builder *builder, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = builder->builds->len; i-- > 0;) {
        const struct build *build = build_at(builder, i);
        if (build->worker->error || build->harness.cases->len > 0)
            continue;
        g_string_printf(names, "%s has", build->worker->name);
        for (guint j = 0; j < build->workload->variants->len; j++)
            g_string_append_printf(names, "%s '%s'", j ? "," : "",
                                   ((Variant *)build->workload->variants->pdata[j])->name);
        g_ptr_array_remove_index(builder->builds, i);
    }
    return builder->builds->len > 0 ||
           bad_input(error, "no variant matches --variant; %.600s", names->str);
}

static gboolean open_builds(struct builder *builder, GError **error)
{
    g_autoptr(GPtrArray) assignments = cases_parse_assignments(&builder->request->cases, error);

    if (!assignments)
        return FALSE;
    for (char **operand = builder->request->workloads; *operand; operand++)
        g_ptr_array_add(builder->builds, open_build(builder->request, *operand, assignments));
    for (guint i = 0; i < assignments->len; i++)
        if (!check_assignment(builder, assignments, assignments->pdata[i], error))
            return FALSE;
    return check_variants(builder, error);
}

/* Wide vectors travel in registers only between functions that are compiled for them. */
static char **vector_flags(const struct builder *builder)
{
    g_autofree char *name = g_strdup_printf(
        "arch/%s/vector-flags.txt", toolchain_architecture(session_toolchain(builder->session)));
    g_auto(GStrv) rules = g_strsplit(asset_text(name), "\n", -1);
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autoptr(GString) types = g_string_new(NULL);

    for (guint i = 0; i < builder->builds->len; i++) {
        const Workload *workload = build_at(builder, i)->workload;
        for (guint j = 0; workload && j < workload->prototype->parameters->len; j++)
            g_string_append_printf(types, "%s;",
                                   prototype_parameter(workload->prototype, j)->declaration);
        g_string_append_printf(types, "%s;",
                               workload && workload->prototype->result ? workload->prototype->result
                                                                       : "");
    }
    for (char **rule = rules; *rule; rule++) {
        g_auto(GStrv) words = g_strsplit_set(*rule, "\t ", -1);
        if (words[0] && **rule != '#' && g_regex_match_simple(words[0], types->str, G_REGEX_RAW, 0))
            for (char **word = words + 1; *word; word++)
                g_strv_builder_add(flags, *word);
    }
    return g_strv_builder_end(flags);
}

static char **names_of(const struct builder *builder, const struct build *only)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    if (builder->request->functions)
        return g_strdupv(builder->request->functions);
    for (guint i = 0; i < builder->builds->len; i++)
        if (!only || build_at(builder, i) == only)
            g_strv_builder_add(names, build_at(builder, i)->worker->name);
    return g_strv_builder_end(names);
}

static void choose_targets(const struct builder *builder, struct build *build)
{
    g_auto(GStrv) names = names_of(builder, build);
    Worker *worker = build->worker;

    for (char **name = names; *name && !worker->error; name++) {
        Target *target = code_target(builder->code, *name, &worker->error);
        if (!target)
            return;
        g_ptr_array_add(build->harness.targets, target);
        worker->job_count += build->harness.cases->len;
        worker->job_weight = FUNCTION_WEIGHT;
        if (!target->library)
            json_object_set_new_nocheck(worker->symbols, *name, json_string(target->symbol));
    }
}

static void add_step(const struct builder *builder, struct build *build, GPtrArray *steps)
{
    Toolchain *tools = session_toolchain(builder->session);

    if (build->worker->error)
        return;
    g_autoptr(GString) source = session_start_source(builder->session);
    source_write(source, &build->harness, toolchain_architecture(tools));
    g_free(build->object);
    build->object = toolchain_path(tools, ".o");
    build->step =
        session_compile_step(builder->session, source, build->object, &build->worker->error);
    if (!build->step)
        return;
    step_add_all(build->step, "", builder->vector_flags);
    if (build->workload->folder)
        step_add(build->step, "-iquote", build->workload->folder, NULL);
    g_ptr_array_add(steps, build->step);
}

/* An inputs file's header need not declare its function: it may be the user's, or a macro. */
static void judge_step(const struct builder *builder, struct build *build, GPtrArray *retries)
{
    const Step *step = g_steal_pointer(&build->step);
    g_autofree char *pattern = g_strdup_printf("'%s' undeclared|undeclared identifier '%s'",
                                               build->worker->name, build->worker->name);

    if (!step || step->succeeded)
        return;
    if (build->harness.header_declares &&
        g_regex_match_simple(pattern, step->output, G_REGEX_RAW, 0)) {
        build->harness.header_declares = FALSE;
        add_step(builder, build, retries);
    } else {
        toolchain_blame(session_toolchain(builder->session), step, &build->worker->error);
    }
}

static GPtrArray *steps_new(void)
{
    return g_ptr_array_new_with_free_func(step_free);
}

/* The user's code compiles beside the harnesses, unless they must first learn its symbols. */
static gboolean compile(struct builder *builder, GError **error)
{
    const char *folder = toolchain_folder(session_toolchain(builder->session));
    g_auto(GStrv) names = names_of(builder, NULL);
    g_autoptr(GPtrArray) steps = steps_new();

    code_add_steps(builder->code, builder->vector_flags, steps);
    if (code_may_clash(builder->code, names)) {
        if (!steps_run(steps, folder, error) || !code_check(builder->code, error) ||
            !code_separate(builder->code, names, error))
            return FALSE;
        g_ptr_array_set_size(steps, 0);
    }
    for (guint i = 0; i < builder->builds->len; i++) {
        choose_targets(builder, build_at(builder, i));
        add_step(builder, build_at(builder, i), steps);
    }
    while (steps->len > 0) {
        if (!steps_run(steps, folder, error) || !code_check(builder->code, error))
            return FALSE;
        GPtrArray *retries = steps_new();
        for (guint i = 0; i < builder->builds->len; i++)
            judge_step(builder, build_at(builder, i), retries);
        g_ptr_array_unref(steps);
        steps = retries;
    }
    return TRUE;
}

gboolean functions_add(Session *session, const FunctionRequest *request, GError **error)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func(build_free);
    g_autoptr(Code) code =
        code_new(session_toolchain(session), request->files, request->functions, error);
    struct builder builder = {session, request, builds, code, NULL};

    if (!code || !open_builds(&builder, error))
        return FALSE;
    builder.vector_flags = vector_flags(&builder);
    gboolean compiled = compile(&builder, error);
    g_strfreev(builder.vector_flags);
    if (!compiled)
        return FALSE;
    for (guint i = 0; i < builds->len; i++) {
        struct build *build = builds->pdata[i];
        if (!build->worker->error) {
            worker_link_with(build->worker, build->object);
            if (!code_link_into(code, build->worker, error))
                return FALSE;
        }
        session_queue(session, g_steal_pointer(&build->worker));
    }
    return TRUE;
}
