#include "build/functions.h"

#include "base/outputs.h"
#include "base/text.h"
#include "build/arguments.h"
#include "build/code.h"
#include "build/head.h"
#include "build/probe.h"
#include "workload/operand.h"

enum { FUNCTION_WEIGHT = 30 };

/* One workload on its way to its jobs. */
struct build {
    Unit unit; /* first, so that a list of builds is one of units */
    char *name;
    GPtrArray *cases;
    Values values;
    GArray *jobs;
    Program *program;
};

struct builder {
    Session *session;
    const FunctionRequest *request;
    GPtrArray *builds, *assignments;
    Code *code;
    Program *common; /* for all builds that need only the user's files */
};

static void target_clear(gpointer any)
{
    g_free(((Target *)any)->linker_name);
}

static void build_free(gpointer any)
{
    struct build *build = any;
    values_clear(&build->values);
    g_clear_pointer(&build->cases, g_ptr_array_unref);
    g_clear_pointer(&build->unit.specs, g_ptr_array_unref);
    g_clear_pointer(&build->unit.workload, workload_free);
    g_clear_error(&build->unit.error);
    g_array_unref(build->unit.targets);
    g_array_unref(build->jobs);
    g_free(build->name);
    g_free(build);
}

static struct build *build_at(const struct builder *builder, guint index)
{
    return builder->builds->pdata[index];
}

/* The compiler reads them, from the first of these folders that has them. */
static void check_headers(Unit *unit)
{
    g_autoptr(GArray) headers = unit_headers(unit);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();

    g_ptr_array_add(folders, ".");
    g_ptr_array_add(folders, unit->workload->folder ? unit->workload->folder : ".");
    for (char **folder = toolchain_options(unit->tools)->include_folders; folder && *folder;
         folder++)
        g_ptr_array_add(folders, *folder);
    for (guint i = 0; i < headers->len * folders->len && !unit->error; i++) {
        const char *name = g_array_index(headers, Phrase, i / folders->len).text;
        const char *folder = folders->pdata[i % folders->len];
        g_autofree char *path = g_path_is_absolute(name) || g_str_equal(folder, ".")
                                    ? g_strdup(name)
                                    : g_build_filename(folder, name, NULL);
        outputs_check_input(path, &unit->error);
    }
}

static struct build *open_build(const struct builder *builder, const char *operand)
{
    static guint count;
    const FunctionRequest *request = builder->request;
    struct build *build = g_new0(struct build, 1);
    Unit *unit = &build->unit;

    *unit = (Unit){session_toolchain(builder->session), &request->cases, .number = count++,
                   .targets = g_array_new(FALSE, FALSE, sizeof(Target))};
    g_array_set_clear_func(unit->targets, target_clear);
    const Workload *workload = unit->workload = workload_open(operand, &unit->error);
    build->name = g_strdup(workload ? workload->prototype->name : operand);
    build->jobs = g_array_new(FALSE, FALSE, sizeof(struct latput_job));
    build->values = values_new(unit, session_job_file(builder->session));
    if (!workload)
        return build;
    for (char **name = request->functions ? request->functions : (char *[]){build->name, NULL};
         *name; name++)
        g_array_append_val(unit->targets, ((Target){*name}));
    unit->specs = cases_possible_specs(workload, builder->assignments, &request->cases);
    unit->header_declares =
        workload->header_may_declare && workload->includes->len + workload->sources->len > 0;
    check_headers(unit);
    if (workload->keeps_raw_rounds)
        session_keep_raw_rounds(builder->session);
    return build;
}

static gboolean check_assignment(const struct builder *builder, const Spec *spec, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const Prototype *prototype = NULL;

    for (guint i = 0; i < builder->builds->len; i++) {
        const Workload *workload = build_at(builder, i)->unit.workload;
        if (!workload || cases_use(workload, builder->assignments, &builder->request->cases, spec))
            return TRUE;
        prototype = workload->prototype;
    }
    for (guint i = 0; prototype && i < prototype->parameters->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               prototype_parameter(prototype, i)->name);
    return origin_error(spec->origin, error, "no parameter '%s'; %s has %s", spec->name,
                        prototype ? prototype->name : "", names->len ? names->str : "none");
}

/* Wide vectors travel in registers only between functions that are compiled for them. */
static char **vector_flags(const struct builder *builder)
{
    g_autoptr(GString) types = g_string_new(NULL);

    for (guint i = 0; i < builder->builds->len; i++) {
        const Workload *workload = build_at(builder, i)->unit.workload;
        const Prototype *prototype = workload ? workload->prototype : NULL;
        for (guint j = 0; prototype && j < prototype->parameters->len; j++)
            g_string_append_printf(types, "%s;", prototype_parameter(prototype, j)->before);
        if (prototype && prototype->result)
            g_string_append_printf(types, "%s;", prototype->result);
    }
    return type_vector_flags(types->str,
                             toolchain_architecture(session_toolchain(builder->session)));
}

/* Drops the workloads with no matching variant, unless that is all of them. */
static gboolean make_cases(struct builder *builder, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = builder->builds->len; i-- > 0;) {
        struct build *build = build_at(builder, i);
        Unit *unit = &build->unit;
        if (!unit->error)
            build->cases =
                cases_new(unit->workload, builder->assignments, unit->options, &unit->error);
        if (unit->error || build->cases->len > 0)
            continue;
        g_string_printf(names, "%s has", build->name);
        for (guint j = 0; j < unit->workload->variants->len; j++)
            g_string_append_printf(names, "%s '%s'", j ? "," : "",
                                   ((Variant *)unit->workload->variants->pdata[j])->name);
        g_ptr_array_remove_index(builder->builds, i);
    }
    return builder->builds->len > 0 ||
           bad_input(error, "no variant matches --variant; %.600s", names->str);
}

/* A link that may fail for one workload's sake must not take the others with it. */
static Program *program_of(struct builder *builder, struct build *build, gboolean is_own)
{
    if (is_own && (!build->program || build->program == builder->common))
        build->program = session_new_program(builder->session);
    return build->program = build->program ? build->program : builder->common;
}

static gboolean locate(const struct builder *builder, const Target *target, Location *location,
                       GError **error)
{
    *location = (Location){target->name};
    return target->is_in_headers ||
           code_locate(builder->code, target->linker_name ? target->linker_name : target->name,
                       location, error);
}

/* A function of a shared library gets no address, since that would be a stub's. */
static void describe_target(struct build *build, const Target *target, const Location *location,
                            struct latput_target *described)
{
    JobFile *file = build->values.file;

    *described = (struct latput_target){NULL, job_file_text(file, location->library),
                                        job_file_text(file, location->symbol),
                                        job_file_text(file, location->file)};
    if (target->is_in_headers)
        described->address = shim_function(build->values.shim, target->name);
    else if (location->is_sought || (location->file && !location->library))
        described->address = program_link(build->program, location->symbol);
    build->program->has_ifunc |= location->is_ifunc && !location->library;
    if (location->is_sought)
        g_ptr_array_add(build->program->sought, described);
}

/* The C library's own function, as it is shipped, leaves no trace for the next job to meet. */
static gboolean is_stateless(const struct builder *builder, const Unit *unit, const Target *target,
                             const Location *location)
{
    const ToolchainOptions *tools = toolchain_options(unit->tools);

    return unit->workload->group && g_str_equal(target->name, unit->workload->name) &&
           !target->is_in_headers && !location->file &&
           !(builder->request->files && *builder->request->files) && !tools->libraries &&
           !unit->options->init && !unit->options->reset;
}

static void make_jobs(struct builder *builder, struct build *build)
{
    Unit *unit = &build->unit;
    JobFile *file = build->values.file;
    Location locations[MAX_FUNCTIONS] = {0};

    g_array_set_size(build->jobs, 0);
    for (guint i = 0; i < unit->targets->len; i++) {
        if (!locate(builder, unit_target(unit, i), &locations[i], &unit->error))
            return;
        program_of(builder, build, locations[i].is_sought);
    }
    for (guint number = 0; number < build->cases->len; number++) {
        struct latput_function_job shared;
        if (!arguments_describe(&build->values, build->cases->pdata[number], &shared, &unit->error))
            return;
        json_auto_t *head = head_of(unit->workload, unit->options, build->cases->pdata[number]);
        for (guint i = 0; i < unit->targets->len; i++) {
            const Target *target = unit_target(unit, i);
            struct latput_function_job *parameters = job_file_copy(file, &shared, sizeof shared);
            describe_target(build, target, &locations[i], &parameters->target);
            json_object_set_new(head, "name", text_to_json(target->name));
            struct latput_job job = {job_file_text(file, target->name),
                                     job_file_members(file, head),
                                     job_file_text(file, "function"),
                                     parameters,
                                     .is_rival = builder->request->as_rivals && i > 0,
                                     .is_stateless =
                                         is_stateless(builder, unit, target, &locations[i])};
            g_array_append_val(build->jobs, job);
        }
    }
}

/* Makes every build's jobs, and once more for those that turn out to need a shim. */
static gboolean make_all_jobs(struct builder *builder, GError **error)
{
    g_autoptr(GPtrArray) steps = steps_new(), waiting = g_ptr_array_new();
    Toolchain *tools = session_toolchain(builder->session);

    for (guint i = 0; i < builder->builds->len; i++) {
        struct build *build = build_at(builder, i);
        if (!build->unit.error)
            make_jobs(builder, build);
        if (build->unit.error || !shim_is_needed(build->values.shim))
            continue;
        Step *step = shim_compile_step(build->values.shim, error);
        if (!step)
            return FALSE;
        g_ptr_array_add(steps, step);
        g_ptr_array_add(waiting, build);
    }
    if (!toolchain_run(tools, steps, error))
        return FALSE;
    for (guint i = 0; i < waiting->len; i++) {
        struct build *build = waiting->pdata[i];
        if (!((Step *)steps->pdata[i])->succeeded)
            toolchain_blame(tools, steps->pdata[i], &build->unit.error);
        else if (shim_load(build->values.shim, program_of(builder, build, TRUE),
                           &build->unit.error))
            make_jobs(builder, build);
    }
    return TRUE;
}

/* The builds of the common program do without it, if a library can serve all their jobs. */
static void prefer_library(const struct builder *builder)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    gboolean all_linked = TRUE;

    for (guint i = 0; i < builder->builds->len; i++) {
        const struct build *build = build_at(builder, i);
        for (guint j = 0; build->program == builder->common && j < build->jobs->len; j++) {
            struct latput_function_job *job =
                (void *)g_array_index(build->jobs, struct latput_job, j).parameters;
            g_ptr_array_add(targets, &job->target);
            all_linked &= job->target.address != NULL;
        }
    }
    g_autofree char *path = all_linked && targets->len > 0
                                ? code_make_library(builder->code, builder->common->links)
                                : NULL;
    const char *library = job_file_text(session_job_file(builder->session), path);
    for (guint i = 0; library && i < targets->len; i++) {
        struct latput_target *target = targets->pdata[i];
        *target = (struct latput_target){NULL, library, target->symbol, target->file};
    }
    for (guint i = 0; library && i < builder->builds->len; i++)
        if (build_at(builder, i)->program == builder->common)
            build_at(builder, i)->program = NULL;
}

static gboolean queue(const struct builder *builder, struct build *build, GError **error)
{
    JobList *list = session_new_list(builder->session, build->name, FUNCTION_WEIGHT);
    Program *program = build->program;

    if ((list->error = g_steal_pointer(&build->unit.error)))
        return TRUE;
    g_array_append_vals(list->jobs, build->jobs->data, build->jobs->len);
    if (!program)
        return TRUE;
    if (!code_link_into(builder->code, program, shim_object(build->values.shim), error))
        return FALSE;
    if (program->arguments->len + program->links->len > 0 ||
        toolchain_always_links(build->unit.tools))
        list->program = program;
    return TRUE;
}

static gboolean build_all(struct builder *builder, GError **error)
{
    g_auto(GStrv) flags = vector_flags(builder);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < builder->builds->len; i++) {
        Unit *unit = &build_at(builder, i)->unit;
        unit->flags = flags;
        for (guint j = 0; j < unit->targets->len; j++)
            g_ptr_array_add(names, unit_target(unit, j)->name);
    }
    g_ptr_array_add(names, NULL);
    if (!probe_units(session_toolchain(builder->session), builder->builds,
                     code_compile_steps(builder->code, flags), error) ||
        !code_finish(builder->code, (char **)names->pdata, error) || !make_cases(builder, error) ||
        !make_all_jobs(builder, error))
        return FALSE;
    prefer_library(builder);
    for (guint i = 0; i < builder->builds->len; i++)
        if (!queue(builder, build_at(builder, i), error))
            return FALSE;
    return TRUE;
}

gboolean functions_add(Session *session, const FunctionRequest *request, GError **error)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func(build_free);
    g_autoptr(Code) code = code_new(session, request->files, request->functions, error);
    g_autoptr(GPtrArray) assignments =
        code ? cases_parse_assignments(&request->cases, error) : NULL;
    struct builder builder = {session,     request, builds,
                              assignments, code,    session_new_program(session)};

    if (!assignments)
        return FALSE;
    for (char **operand = request->workloads; *operand; operand++)
        g_ptr_array_add(builds, open_build(&builder, *operand));
    for (guint i = 0; i < assignments->len; i++)
        if (!check_assignment(&builder, assignments->pdata[i], error))
            return FALSE;
    return build_all(&builder, error);
}
