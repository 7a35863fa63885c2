#include "build/probe.h"

#include "build/debug_types.h"
#include "build/diagnostics.h"
#include "build/object.h"

enum { X87_DIGITS = 64 };

/* One compilation, for units with the same headers. */
struct probe {
    GPtrArray *units;
    char *object;
    Step *step;
};

/* What a finished one shows. */
struct findings {
    const Object *object;
    const DebugTypes *types;
    guint64 vector_bytes;
};

/* The parameter that SPEC is a part of, as "p.x" is; else -1. */
static int part_of(const Unit *unit, const Spec *spec)
{
    return syntax_is_identifier(spec->name)
               ? -1
               : spec_parameter(spec, unit->specs, unit->workload->prototype);
}

static void keep_type(const Unit *unit, const char *text, const Type *type)
{
    g_hash_table_insert(unit->workload->types, g_strdup(text), g_memdup2(type, sizeof *type));
}

static gboolean find_standard(const Unit *unit, const char *text, Type *type)
{
    return !toolchain_redefines(unit->tools, text) && type_find_standard(text, type);
}

static gboolean look_up_in_table(const Unit *unit)
{
    Prototype *prototype = unit->workload->prototype;
    g_autoptr(GArray) headers = unit_headers(unit);
    Type type;

    if (headers->len > 0 || !toolchain_is_plain(unit->tools) ||
        !find_standard(unit, prototype->result ? prototype->result : "void",
                       &prototype->result_type))
        return FALSE;
    prototype->is_variadic = prototype->has_ellipsis;
    for (guint i = 0; i < prototype->parameters->len; i++) {
        Parameter *parameter = prototype_parameter(prototype, i);
        if (*parameter->after || !find_standard(unit, parameter->before, &parameter->type) ||
            parameter->type.layout.size == 0)
            return FALSE;
        if (parameter->is_variadic)
            type_promote(&parameter->type.layout);
    }
    for (guint i = 0; i < unit->specs->len; i++) {
        const Spec *spec = unit->specs->pdata[i];
        if (part_of(unit, spec) >= 0 ||
            (spec->type && (!find_standard(unit, spec->type, &type) || type.layout.size == 0)))
            return FALSE;
        if (spec->type)
            keep_type(unit, spec->type, &type);
    }
    for (guint i = 0; i < unit->targets->len; i++)
        if (toolchain_redefines(unit->tools, unit_target(unit, i)->name))
            return FALSE;
    return TRUE;
}

/* A pointer to each type makes the compiler describe it. */
static void write_questions(const Unit *unit, GString *source)
{
    const Prototype *prototype = unit->workload->prototype;
    const guint number = unit->number;

    unit_write_types(unit, source);
    diagnostics_mark(source, prototype->origin);
    g_string_append_printf(source, "latput_%u_function *latput_%u_signature_0;", number, number);
    for (guint i = 0; i < prototype->parameters->len; i++)
        g_string_append_printf(source, " latput_%u_type_%u *latput_%u_parameter_%u;", number, i,
                               number, i);
    for (guint i = 0; i < unit->targets->len; i++) {
        const char *name = unit_target(unit, i)->name;
        if (syntax_is_identifier(name))
            g_string_append_printf(
                source, " extern latput_%u_function %s; void *latput_%u_target_%u = &%s;", number,
                name, number, i, name);
    }
    for (guint i = 0; i < unit->specs->len; i++) {
        const Spec *spec = unit->specs->pdata[i];
        int parameter = part_of(unit, spec);
        if (parameter < 0 && !spec->type)
            continue;
        g_autofree char *type =
            parameter < 0 ? g_strdup(spec->type) : unit_part_type(unit, spec, parameter);
        diagnostics_mark(source, spec->origin);
        g_string_append_printf(source, "%s *latput_%u_spec_%u;", type, number, i);
        if (parameter >= 0)
            g_string_append_printf(source,
                                   " const size_t latput_%u_offset_%u = offsetof(struct { "
                                   "latput_%u_type_%d whole; }, whole%s);",
                                   number, i, number, parameter,
                                   spec->name + syntax_identifier_length(spec->name));
    }
}

static guint64 read_number(const Object *object, const char *name)
{
    g_autoptr(GBytes) bytes = object_variable(object, name);
    guint64 number = 0;

    if (g_bytes_get_size(bytes) == sizeof number)
        memcpy(&number, g_bytes_get_data(bytes, NULL), sizeof number);
    return number;
}

static char *question(const Unit *unit, const char *kind, guint index)
{
    return g_strdup_printf("latput_%u_%s_%u", unit->number, kind, index);
}

static const char *check_width(const struct findings *findings, const Type *type)
{
    for (guint i = 0; i < type->layout.field_count; i++)
        if (type->layout.fields[i].vector_bytes > findings->vector_bytes)
            return "a vector this wide needs --cflags such as -mavx";
    return NULL;
}

/* As in a call, the function's own type decides, and an argument beyond it is promoted. */
static const char *read_parameter(const struct findings *findings, const Unit *unit,
                                  const FunctionType *function, guint index)
{
    Type *type = &prototype_parameter(unit->workload->prototype, index)->type;
    g_autofree char *name = question(unit, "parameter", index);
    const char *problem = debug_types_value(findings->types, name, type);

    if (problem)
        return problem;
    if (index >= function->parameter_count) {
        type_promote(&type->layout);
        return check_width(findings, type);
    }
    const Type *own = &function->parameters[index];
    if (!type_is_number(&own->layout) && own->layout.size != type->layout.size)
        return "an argument's type is not the one that the header declares";
    if (!latput_is_pointer(&own->layout) || !latput_is_pointer(&type->layout) ||
        (own->pointee_bytes > 0 && own->pointee_bytes != type->pointee_bytes))
        *type = *own;
    return check_width(findings, type);
}

static const char *read_signature(const struct findings *findings, const Unit *unit)
{
    Prototype *prototype = unit->workload->prototype;
    g_autofree char *name = question(unit, "signature", 0);
    g_autofree FunctionType *function = g_new0(FunctionType, 1);
    const char *problem = debug_types_function(findings->types, name, function);
    guint count = prototype->parameters->len;

    if (!problem && unit->header_declares &&
        (count < function->parameter_count ||
         (count > function->parameter_count && !function->takes_more)))
        return "its header declares another number of parameters";
    prototype->result_type = function->result;
    prototype->is_variadic = function->takes_more;
    for (guint i = 0; !problem && i < count; i++)
        problem = read_parameter(findings, unit, function, i);
    return problem ? problem : check_width(findings, &function->result);
}

static gboolean read_spec(const struct findings *findings, const Unit *unit, guint index,
                          GError **error)
{
    const Spec *spec = unit->specs->pdata[index];
    int parameter = part_of(unit, spec);
    Type type;

    if (parameter < 0 && !spec->type)
        return TRUE;
    g_autofree char *name = question(unit, "spec", index),
                    *offset = question(unit, "offset", index);
    const char *problem = debug_types_value(findings->types, name, &type);
    if (problem)
        return origin_error(spec->origin, error, "%s", problem);
    type.offset = read_number(findings->object, offset);
    guint whole = parameter < 0
                      ? type.layout.size
                      : prototype_parameter(unit->workload->prototype, parameter)->type.layout.size;
    keep_type(unit, parameter < 0 ? spec->type : spec->name, &type);
    return (type.offset < whole && type.layout.size <= whole - type.offset) ||
           origin_error(spec->origin, error, "'%s' lies outside its argument", spec->name);
}

static void read_answers(const struct findings *findings, Unit *unit)
{
    const char *problem = read_signature(findings, unit);

    if (problem)
        origin_error(unit->workload->prototype->origin, &unit->error, "%s", problem);
    for (guint i = 0; i < unit->specs->len && !unit->error; i++)
        read_spec(findings, unit, i, &unit->error);
    for (guint i = 0; i < unit->targets->len; i++) {
        g_autofree char *name = question(unit, "target", i);
        const char *symbol = object_reference(findings->object, name);
        unit_target(unit, i)->is_in_headers = symbol && !*symbol;
        unit_target(unit, i)->linker_name = symbol && *symbol ? g_strdup(symbol) : NULL;
    }
}

static gboolean is_users_symbol(gpointer name, gpointer flags, gpointer unused)
{
    (void)flags, (void)unused;
    return !strstr(name, "latput_");
}

static gboolean read_probe(const struct probe *probe, GError **error)
{
    g_autoptr(Object) object = object_open(probe->object, error);

    if (!object)
        return FALSE;
    gboolean is_x87 = read_number(object, "latput_long_double_digits") == X87_DIGITS;
    g_autoptr(DebugTypes) types =
        debug_types_open(probe->object, is_x87 ? LATPUT_LONG_DOUBLE : LATPUT_BINARY128, error);
    g_auto(Symbols) symbols = symbols_read(probe->object);
    struct findings findings = {object, types, read_number(object, "latput_vector_bytes")};

    for (guint i = 0; types && i < probe->units->len; i++) {
        Unit *unit = probe->units->pdata[i];
        unit->headers_define = unit->workload->sources->len > 0 ||
                               g_hash_table_find(symbols.defined, is_users_symbol, NULL);
        read_answers(&findings, unit);
    }
    return types != NULL;
}

static gboolean prepare(struct probe *probe, GError **error)
{
    const Unit *first = probe->units->pdata[0];
    g_autoptr(GString) source = g_string_new(NULL);

    diagnostics_mark_ours(source);
    g_string_append(source, "const size_t latput_vector_bytes = LATPUT_VECTOR_BYTES, "
                            "latput_long_double_digits = __LDBL_MANT_DIG__;");
    for (guint i = 0; i < probe->units->len; i++)
        write_questions(probe->units->pdata[i], source);
    probe->object = toolchain_path(first->tools, ".o");
    probe->step = unit_compile_step(first, source, probe->object, error);
    if (probe->step)
        step_add(probe->step, "-g", "-gno-split-dwarf", NULL);
    return probe->step != NULL;
}

static void probe_free(gpointer any)
{
    struct probe *probe = any;
    g_ptr_array_unref(probe->units);
    g_free(probe->object);
    g_clear_pointer(&probe->step, step_free);
    g_free(probe);
}

static gboolean have_same_headers(const Unit *a, const Unit *b)
{
    const GArray *these = a->workload->includes, *those = b->workload->includes;
    gboolean same = these->len == those->len &&
                    a->workload->sources->len + b->workload->sources->len == 0 &&
                    g_strcmp0(a->workload->folder, b->workload->folder) == 0;

    for (guint i = 0; same && i < these->len; i++)
        same =
            g_str_equal(g_array_index(these, Phrase, i).text, g_array_index(those, Phrase, i).text);
    return same;
}

static void assign(GPtrArray *probes, Unit *unit, gboolean may_share)
{
    for (guint i = 0; may_share && i < probes->len; i++) {
        GPtrArray *units = ((struct probe *)probes->pdata[i])->units;
        if (have_same_headers(units->pdata[0], unit)) {
            g_ptr_array_add(units, unit);
            return;
        }
    }
    struct probe *probe = g_new0(struct probe, 1);
    probe->units = g_ptr_array_new();
    g_ptr_array_add(probe->units, unit);
    g_ptr_array_add(probes, probe);
}

/* An inputs file's header need not declare its function: it may be the user's, or a macro. */
static gboolean note_undeclared(Unit *unit, const char *messages)
{
    const char *name = unit->workload->prototype->name;
    g_autofree char *gcc = g_strdup_printf("'%s' undeclared", name),
                    *clang = g_strdup_printf("undeclared identifier '%s'", name);

    if (!unit->header_declares || (!strstr(messages, gcc) && !strstr(messages, clang)))
        return FALSE;
    unit->header_declares = FALSE;
    return TRUE;
}

/* After any other failure, each unit is compiled alone, to find the one at fault. */
static void plan_retries(const struct probe *probe, GPtrArray *retries)
{
    g_autoptr(GPtrArray) again = g_ptr_array_new();
    Unit *first = probe->units->pdata[0];
    gboolean explained = FALSE;

    for (guint i = 0; i < probe->units->len; i++)
        explained |= note_undeclared(probe->units->pdata[i], probe->step->output);
    if (!explained && probe->units->len == 1)
        toolchain_blame(first->tools, probe->step, &first->error);
    for (guint i = 0; !first->error && i < probe->units->len; i++)
        assign(again, probe->units->pdata[i], explained);
    g_ptr_array_extend(retries, again, NULL, NULL);
}

static gboolean run_probes(Toolchain *tools, GPtrArray *probes, GPtrArray *alongside,
                           GError **error)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new(),
                         retries = g_ptr_array_new_with_free_func(probe_free);

    if (alongside)
        g_ptr_array_extend(steps, alongside, NULL, NULL);
    for (guint i = 0; i < probes->len; i++) {
        if (!prepare(probes->pdata[i], error))
            return FALSE;
        g_ptr_array_add(steps, ((struct probe *)probes->pdata[i])->step);
    }
    if (!toolchain_run(tools, steps, error))
        return FALSE;
    for (guint i = 0; i < probes->len; i++) {
        const struct probe *probe = probes->pdata[i];
        if (!probe->step->succeeded)
            plan_retries(probe, retries);
        else if (!read_probe(probe, error))
            return FALSE;
    }
    return retries->len == 0 || run_probes(tools, retries, NULL, error);
}

gboolean probe_units(Toolchain *tools, GPtrArray *units, GPtrArray *alongside, GError **error)
{
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func(probe_free);

    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (!unit->error && !look_up_in_table(unit))
            assign(probes, unit, TRUE);
    }
    return run_probes(tools, probes, alongside, error);
}
