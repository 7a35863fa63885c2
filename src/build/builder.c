#include "build/builder.h"

#include "base/outputs.h"
#include "base/text.h"
#include "build/arguments.h"
#include "build/cxx.h"
#include "build/globs.h"
#include "build/inline.h"
#include "build/probe.h"
#include "build/shim.h"
#include "build/shim_build.h"
#include "build/values.h"
#include "workload/operand.h"
#include "workload/vector_name.h"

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
    for (guint i = 0; i < unit->target_count; i++)
        json_decref(unit->targets[i].listing);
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
        for (char **folder = unit->tools->options->include_folders; folder && *folder; folder++)
            if (!check_header(*folder, header->text, error))
                return FALSE;
    }
    return TRUE;
}

static Unit *open_unit(Builder *builder, const char *operand, const GPtrArray *assignments)
{
    static guint count;
    const FunctionRequest *request = builder->request;
    Unit *unit = g_new(Unit, 1);

    *unit = (Unit){builder->session,
                   builder->code.tools,
                   &builder->cases,
                   .number = count++,
                   .name = operand,
                   .shim = g_string_new(NULL),
                   .shim_symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .conversions = g_ptr_array_new_with_free_func(values_free_conversion),
                   .columns = g_hash_table_new(NULL, NULL)};
    Workload *workload = unit->workload =
        (request->expressions ? workload_open_for_expressions : workload_open)(operand,
                                                                               &unit->error);
    if (!workload)
        return unit;
    unit->name = workload->prototype->name;
    char *own[] = {(char *)(workload->cxx_name ? workload->cxx_name : unit->name), NULL};
    for (char **name = request->expressions        ? request->expressions
                       : builder->build->functions ? builder->build->functions
                                                   : own;
         *name; name++)
        unit->targets[unit->target_count++] =
            (Target){*name, *name, .is_expression = request->expressions != NULL};
    unit->header_declares = workload->header_may_declare && unit_header(unit, 0);
    cases_apply_options(workload, &builder->cases, assignments);
    unit->specs = cases_possible_specs(workload, &builder->cases);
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
static char **vector_flags(Builder *builder)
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
    for (char **name = builder->build->functions; name && *name; name++)
        g_string_append(types, vector_name_type(code_symbol_of(*name)));
    return type_vector_flags(types->str, builder->code.tools->architecture);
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

static gboolean check_count(const Code *code, GError **error)
{
    guint count = code->functions ? g_strv_length(code->functions) : 0;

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

static gboolean choose_functions(Builder *builder, GError **error)
{
    Code *code = &builder->code;

    if (!globs_expand(code, error) || !check_count(code, error))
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
        target->lanes = 1;
        if (target->is_expression) {
            inline_define(unit, target);
            continue;
        }
        if (!*target->linker_name)
            target->link = shim_function(unit, target->name);
        else if (!cxx_resolve(code, unit->workload->prototype, &target->linker_name,
                              &unit->error) ||
                 !code_locate(code, target->linker_name, &target->location, &unit->error))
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

static gboolean describe_units(Builder *builder, GError **error)
{
    for (guint i = 0; i < builder->units->len; i++)
        if (!((Unit *)builder->units->pdata[i])->error)
            describe_unit(&builder->code, builder->units->pdata[i]);
    if (!shim_build(&builder->code, builder->units, error))
        return FALSE;
    for (guint i = 0; i < builder->units->len; i++) {
        Unit *unit = builder->units->pdata[i];
        if (!unit->shim_step || unit->error)
            continue;
        unit->shim_object = unit->shim_step->product;
        if (values_finish(unit, &unit->error) && unit->targets->is_expression)
            inline_finish(unit, &unit->error);
    }
    return TRUE;
}

static gboolean open_units(Builder *builder, const GPtrArray *programs, GError **error)
{
    const FunctionRequest *request = builder->request;
    g_autoptr(GPtrArray) assignments = cases_parse_assignments(&request->cases, error);

    for (guint i = 0; assignments && request->workloads[i]; i++) {
        Unit *unit = open_unit(builder, request->workloads[i], assignments);
        unit->operand = i;
        unit->program = programs ? programs->pdata[i] : NULL;
        g_ptr_array_add(builder->units, unit);
    }
    for (guint i = 0; assignments && i < assignments->len; i++)
        if (!check_assignment(builder->units, assignments->pdata[i], error))
            return FALSE;
    return assignments != NULL;
}

static gboolean check_command(const Builder *builder, GError **error)
{
    const gboolean is_for_rust = builder->build->tools.rustc != NULL;
    gboolean compiles = !builder->build->command;

    FOR_EACH_FILE (file, &builder->code)
        compiles |= file->step && g_str_has_suffix(file->path, ".rs") == is_for_rust;
    for (guint i = 0; i < builder->units->len && !is_for_rust; i++) {
        const Unit *unit = builder->units->pdata[i];
        compiles |= unit->error || unit->targets->link;
    }
    return compiles ||
           bad_input(error, "--build '%s' has no source to compile%s", builder->build->command,
                     is_for_rust ? "" : "; for Rust, start it with rustc");
}

static gboolean build_units(Builder *builder, GError **error)
{
    Code *code = &builder->code;

    g_strfreev(code->tools->implied);
    code->tools->implied = vector_flags(builder);
    code_compile(code);
    for (guint i = 0; i < builder->units->len; i++) {
        Unit *unit = builder->units->pdata[i];
        if (!unit->error && unit->workload->lacks_result_type)
            inline_choose_result(unit, &unit->error);
    }
    return probe_units(code->tools, builder->units, error) && code_read(code, error) &&
           choose_functions(builder, error) && make_cases(builder->units, error) &&
           describe_units(builder, error) && check_command(builder, error) &&
           code_finish(code, error);
}

Builder *builder_run(Session *session, const FunctionRequest *request, const Build *build,
                     const GPtrArray *programs, GError **error)
{
    const gboolean is_plain = !build->command && !build->tools.checkout.folder;
    Toolchain *tools =
        is_plain ? session->tools : session_new_toolchain(session, &build->tools, error);

    if (!tools)
        return NULL;
    Builder *builder = g_new(Builder, 1);
    *builder = (Builder){session, request, build, g_ptr_array_new_with_free_func(unit_free),
                         .cases = request->cases};
    builder->cases.includes = build->includes ? build->includes : builder->cases.includes;
    if (code_open(&builder->code, tools, build->files, build->functions, programs != NULL, error) &&
        check_count(&builder->code, error) && open_units(builder, programs, error) &&
        build_units(builder, error))
        return builder;
    builder_free(builder);
    return NULL;
}

void builder_free(gpointer any)
{
    Builder *builder = any;

    g_ptr_array_unref(builder->units);
    code_close(&builder->code);
    g_free(builder);
}

Unit *builder_unit(const Builder *builder, guint operand)
{
    for (guint i = 0; i < builder->units->len; i++)
        if (((Unit *)builder->units->pdata[i])->operand == operand)
            return builder->units->pdata[i];
    return NULL;
}
