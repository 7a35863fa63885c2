#include "build/functions.h"

#include "base/outputs.h"
#include "base/text.h"
#include "build/arguments.h"
#include "build/globs.h"
#include "build/head.h"
#include "build/probe.h"
#include "build/shim.h"
#include "build/shim_build.h"
#include "build/system_libraries.h"
#include "build/values.h"
#include "workload/operand.h"
#include "workload/vector_name.h"

enum { FUNCTION_WEIGHT = 30 };

struct builder {
    Session *session;
    const FunctionRequest *request;
    GPtrArray *units;
    Code *code;
    /* For all units that need only the user's files: a library if that will do, or a program. */
    const char *library;
    Program *common;
};

static void unit_free(gpointer any)
{
    Unit *unit = any;
    g_clear_pointer(&unit->cases, g_ptr_array_unref);
    g_clear_pointer(&unit->specs, g_ptr_array_unref);
    g_clear_pointer(&unit->workload, workload_free);
    g_clear_error(&unit->error);
    g_string_free(unit->shim, TRUE);
    g_hash_table_unref(unit->shim_symbols);
    g_ptr_array_unref(unit->conversions);
    g_hash_table_unref(unit->columns);
    g_free(unit->parameters);
    g_free(unit);
}

static gboolean check_header(const char *folder, const char *name, GError **error)
{
    gboolean stands_alone = !folder || g_str_equal(folder, ".") || g_path_is_absolute(name);
    return outputs_check_input(stands_alone ? name : text_format("%s/%s", folder, name), error);
}

/* The compiler reads them, from the first of these folders that has them. */
static gboolean check_headers(const Unit *unit, GError **error)
{
    const Phrase *header;

    for (guint i = 0; (header = unit_header(unit, i)); i++) {
        if (!check_header(NULL, header->text, error) ||
            !check_header(unit->workload->folder, header->text, error))
            return FALSE;
        for (char **folder = unit->session->tools->options->include_folders; folder && *folder;
             folder++)
            if (!check_header(*folder, header->text, error))
                return FALSE;
    }
    return TRUE;
}

static Unit *open_unit(const struct builder *builder, const char *operand,
                       const GPtrArray *assignments)
{
    static guint count;
    const FunctionRequest *request = builder->request;
    Unit *unit = g_new(Unit, 1);

    *unit = (Unit){builder->session,
                   &request->cases,
                   .number = count++,
                   .name = operand,
                   .shim = g_string_new(NULL),
                   .shim_symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .conversions = g_ptr_array_new_with_free_func(values_free_conversion),
                   .columns = g_hash_table_new(NULL, NULL)};
    Workload *workload = unit->workload = workload_open(operand, &unit->error);
    if (!workload)
        return unit;
    unit->name = workload->prototype->name;
    for (char **name = request->functions ? request->functions
                                          : (char *[]){(char *)unit->name, NULL};
         *name; name++)
        unit->targets[unit->target_count++] = (Target){*name, *name};
    unit->header_declares = workload->header_may_declare && unit_header(unit, 0);
    cases_apply_options(workload, &request->cases, assignments);
    unit->specs = cases_possible_specs(workload, &request->cases);
    builder->session->options->settings.keeps_raw_rounds |= workload->keeps_raw_rounds;
    check_headers(unit, &unit->error);
    return unit;
}

static gboolean check_assignment(const GPtrArray *units, const Spec *spec, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const Prototype *prototype = NULL;

    for (guint i = 0; i < units->len; i++) {
        const Workload *workload = ((Unit *)units->pdata[i])->workload;
        if (!workload || specs_find(workload->assignments, spec->name))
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

    for (guint i = 0; i < builder->units->len; i++) {
        const Workload *workload = ((Unit *)builder->units->pdata[i])->workload;
        const Prototype *prototype = workload ? workload->prototype : NULL;
        for (guint j = 0; prototype && j < prototype->parameters->len; j++)
            g_string_append_printf(types, "%s;", prototype_parameter(prototype, j)->before);
        if (prototype)
            g_string_append_printf(types, "%s;%s", prototype->result ? prototype->result : "",
                                   vector_name_type(prototype->name));
    }
    for (char **name = builder->request->functions; name && *name; name++)
        g_string_append(types, vector_name_type(code_symbol_of(*name)));
    return type_vector_flags(types->str, builder->session->tools->architecture);
}

/* Drops the workloads with no matching variant, unless that is all of them. */
static gboolean make_cases(GPtrArray *units, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = units->len; i-- > 0;) {
        Unit *unit = units->pdata[i];
        if (!unit->error)
            unit->cases = cases_new(unit->workload, unit->options, &unit->error);
        if (unit->error || unit->cases->len > 0)
            continue;
        g_string_printf(names, "%s has", unit->name);
        for (guint j = 0; j < unit->workload->variants->len; j++)
            g_string_append_printf(names, "%s '%s'", j ? "," : "",
                                   ((Variant *)unit->workload->variants->pdata[j])->name);
        g_ptr_array_remove_index(units, i);
    }
    return units->len > 0 || bad_input(error, "no variant matches --variant; %.600s", names->str);
}

static gboolean check_count(const Code *code, gboolean as_rivals, GError **error)
{
    guint count = code->functions ? g_strv_length(code->functions) : 0;

    if (as_rivals && count < 2)
        return bad_input(error, "compare needs at least two functions, as in -f baseline -f other");
    return count <= MAX_FUNCTIONS ||
           bad_input(error, "more functions than the limit of %d", MAX_FUNCTIONS);
}

/* A name that was given keeps what the headers made of it. A glob's matches are symbols. */
static void renew_targets(Unit *unit, char **functions)
{
    g_autofree Target *given = g_memdup2(unit->targets, sizeof unit->targets);
    guint given_count = unit->target_count;

    for (unit->target_count = 0; *functions; functions++) {
        Target *target = &unit->targets[unit->target_count++];
        *target = (Target){text_intern(*functions), text_intern(*functions)};
        for (guint i = 0; i < given_count; i++)
            if (g_str_equal(given[i].name, *functions))
                *target = given[i];
    }
}

static gboolean choose_functions(const struct builder *builder, GError **error)
{
    Code *code = builder->code;

    if (!globs_expand(code, error) || !check_count(code, builder->request->cases.compares, error))
        return FALSE;
    for (guint i = 0; code->functions && i < builder->units->len; i++)
        renew_targets(builder->units->pdata[i], code->functions);
    code_choose_names(code);
    return TRUE;
}

/* Finds its functions, and describes its cases. */
static void describe_unit(const Code *code, Unit *unit)
{
    for (Target *target = unit->targets; target < unit->targets + unit->target_count; target++) {
        target->location = (Location){target->name};
        if (!*target->linker_name)
            target->link = shim_function(unit, target->name);
        else if (!code_locate(code, target->linker_name, &target->location, &unit->error))
            return;
        if (target->location.is_sought)
            unit_own_program(unit);
        if (!(target->lanes = vector_name_lanes(code_symbol_of(target->name),
                                                unit->workload->prototype, &unit->error)))
            return;
    }
    unit->parameters = g_new(struct latput_function_job, unit->cases->len * unit->target_count);
    for (guint i = 0; i < unit->cases->len * unit->target_count; i++) {
        const guint target = i % unit->target_count, lanes = unit->targets[target].lanes;
        if (target > 0 && lanes == unit->targets[target - 1].lanes)
            unit->parameters[i] = unit->parameters[i - 1];
        else if (!arguments_describe(unit, unit->cases->pdata[i / unit->target_count], lanes,
                                     &unit->parameters[i], &unit->error))
            return;
    }
}

static gboolean describe_units(const struct builder *builder, GError **error)
{
    for (guint i = 0; i < builder->units->len; i++)
        if (!((Unit *)builder->units->pdata[i])->error)
            describe_unit(builder->code, builder->units->pdata[i]);
    if (!shim_build(builder->code, builder->units, error))
        return FALSE;
    for (guint i = 0; i < builder->units->len; i++) {
        Unit *unit = builder->units->pdata[i];
        if (unit->shim_step && !unit->error)
            values_finish(unit, &unit->error);
    }
    return TRUE;
}

static gboolean is_in_object(const Location *location)
{
    return location->file && !location->library;
}

/* NULL unless one library can serve all units that have no program of their own. */
static const char *make_library(const struct builder *builder)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();

    for (guint i = 0; i < builder->units->len; i++) {
        const Unit *unit = builder->units->pdata[i];
        for (guint j = 0; !unit->error && !unit->program && j < unit->target_count; j++) {
            if (!is_in_object(&unit->targets[j].location))
                return NULL;
            g_ptr_array_add(symbols, (char *)unit->targets[j].location.symbol);
        }
    }
    return symbols->len > 0 ? code_make_library(builder->code, symbols) : NULL;
}

/* A function of a shared library gets no address, since that would be a stub's. */
static void describe_target(const struct builder *builder, Program *program, const Target *target,
                            struct latput_target *described)
{
    JobFile *file = builder->session->file;
    const Location *location = &target->location;

    *described = (struct latput_target){
        target->link, job_file_text(file, program ? location->library : builder->library),
        job_file_text(file, location->symbol), job_file_text(file, location->file),
        location->keeps_vectors || g_str_has_prefix(code_symbol_of(target->name), "_ZGVn")};
    if (location->is_sought) {
        program_seek(program, described);
    } else if (program && is_in_object(location)) {
        described->address = program_link(program, location->symbol);
        program->has_ifunc |= location->is_ifunc;
    }
}

/* The C library's own function, as it is shipped or in libm, leaves no trace for the next job to
 * meet. */
static gboolean is_stateless(const struct builder *builder, const Unit *unit, const Target *target)
{
    gboolean is_shipped = unit->workload->group && g_str_equal(target->name, unit->workload->name);

    return (is_shipped || system_is_math_function(target->name)) && !unit->links_shim &&
           builder->code->files->len == 0 && !builder->session->tools->options->libraries;
}

static void add_jobs(const struct builder *builder, const Unit *unit, guint number, JobList *list)
{
    JobFile *file = builder->session->file;
    json_auto_t *head = head_of(unit->workload, unit->options, unit->cases->pdata[number]);

    for (guint i = 0; i < unit->target_count; i++) {
        const Target *target = &unit->targets[i];
        struct latput_function_job *parameters = job_file_copy(
            file, &unit->parameters[number * unit->target_count + i], sizeof *parameters);
        describe_target(builder, list->program, target, &parameters->target);
        json_object_set_new(head, "name", text_to_json(target->name));
        struct latput_job job = job_file_job(file, "function", head, parameters);
        job.is_rival = builder->request->cases.compares && i > 0;
        job.is_stateless = is_stateless(builder, unit, target);
        g_array_append_val(list->jobs, job);
    }
}

static gboolean queue(const struct builder *builder, Unit *unit, GError **error)
{
    JobList *list = session_new_list(builder->session, unit->name, FUNCTION_WEIGHT);

    if ((list->error = g_steal_pointer(&unit->error)))
        return TRUE;
    Program *program = list->program = unit->program ? unit->program : builder->common;
    for (guint i = 0; i < unit->cases->len; i++)
        add_jobs(builder, unit, i, list);
    if (!program)
        return TRUE;
    if (!code_link_into(builder->code, program, unit->links_shim ? unit->shim_step->product : NULL,
                        error))
        return FALSE;
    if (program->arguments->len + program->links->len + g_hash_table_size(program->undefined) ==
            0 &&
        !builder->session->tools->always_links)
        list->program = NULL;
    return TRUE;
}

static gboolean build_all(struct builder *builder, GError **error)
{
    g_auto(GStrv) flags = vector_flags(builder);

    for (guint i = 0; i < builder->units->len; i++)
        ((Unit *)builder->units->pdata[i])->flags = flags;
    code_compile(builder->code, flags);
    if (!probe_units(builder->session->tools, builder->units, error) ||
        !code_read(builder->code, error) || !choose_functions(builder, error) ||
        !make_cases(builder->units, error) || !describe_units(builder, error) ||
        !code_finish(builder->code, error))
        return FALSE;
    builder->library = make_library(builder);
    builder->common = builder->library ? NULL : session_new_program(builder->session);
    for (guint i = 0; i < builder->units->len; i++)
        if (!queue(builder, builder->units->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean functions_add(Session *session, const FunctionRequest *request, GError **error)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(unit_free), assignments = NULL;
    g_auto(Code) code = {0};
    struct builder builder = {session, request, units, &code};

    if (!code_open(&code, session, request->files, request->functions, error) ||
        !check_count(&code, FALSE, error) ||
        !(assignments = cases_parse_assignments(&request->cases, error)))
        return FALSE;
    for (char **operand = request->workloads; *operand; operand++)
        g_ptr_array_add(units, open_unit(&builder, *operand, assignments));
    for (guint i = 0; i < assignments->len; i++)
        if (!check_assignment(units, assignments->pdata[i], error))
            return FALSE;
    return build_all(&builder, error);
}
