#include "build/probe.h"

#include "base/text.h"
#include "build/debug_types.h"
#include "build/diagnostics.h"
#include "build/system_libraries.h"

enum { X87_DIGITS = 64 };

/* What a compilation shows. */
struct findings {
    const Object *object;
    const DebugTypes *types;
    guint64 vector_bytes;
};

/* The parameter that SPEC is a part of, as "p.x" is; else -1. */
static int part_of(const Unit *unit, const Spec *spec)
{
    return *spec_part(spec) ? spec_parameter(spec, unit->specs, unit->workload->prototype) : -1;
}

static void keep_type(const Unit *unit, const char *text, const Type *type)
{
    g_hash_table_insert(unit->workload->types, (char *)text, g_memdup2(type, sizeof *type));
}

/* Whether a -D option defines a word of TEXT. */
static gboolean is_redefined(const Unit *unit, const char *text)
{
    for (char **macro = unit->tools->options->defines; macro && *macro; macro++)
        if (syntax_mentions(text,
                            syntax_trimmed(*macro, *macro + syntax_identifier_length(*macro))))
            return TRUE;
    return FALSE;
}

static gboolean find_standard(const Unit *unit, const char *text, Type *type)
{
    return !is_redefined(unit, text) && type_find_standard(text, type);
}

static gboolean look_up_in_table(const Unit *unit)
{
    Prototype *prototype = unit->workload->prototype;
    Type type;

    if (unit_header(unit, 0) || !unit->tools->is_plain ||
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
    for (guint i = 0; i < unit->target_count; i++)
        if (is_redefined(unit, unit->targets[i].name))
            return FALSE;
    return TRUE;
}

/* A pointer to each type makes the compiler describe it. */
static void write_questions(const Unit *unit, GString *source)
{
    const Prototype *prototype = unit->workload->prototype;
    const char *function = unit_name(unit, "function", 0);

    unit_write_types(unit, source);
    diagnostics_append(source, prototype->origin, "%s *%s;", function,
                       unit_name(unit, "signature", 0));
    for (guint i = 0; i < prototype->parameters->len; i++)
        g_string_append_printf(
            source,
            " %s *%s; const size_t %s = __builtin_types_compatible_p(%s, %s) ? 0 : sizeof(%s);",
            unit_name(unit, "type", i), unit_name(unit, "parameter", i),
            unit_name(unit, "array", i), unit_name(unit, "type", i), unit_name(unit, "declared", i),
            unit_name(unit, "declared", i));
    for (guint i = 0; i < unit->target_count; i++) {
        const char *name = unit->targets[i].name;
        /* A vector function does not have the type of its scalar workload. */
        if (!unit->targets[i].is_expression && syntax_is_identifier(name) &&
            !system_is_vector_name(name))
            g_string_append_printf(source, " extern %s %s; void *%s = &%s;", function, name,
                                   unit_name(unit, "target", i), name);
    }
    for (guint i = 0; i < unit->specs->len; i++) {
        const Spec *spec = unit->specs->pdata[i];
        int parameter = part_of(unit, spec);
        const char *type = parameter < 0 ? spec->type : unit_part_type(unit, spec, parameter);
        if (type)
            diagnostics_append(source, spec->origin, "%s *%s;", type, unit_name(unit, "spec", i));
        if (parameter >= 0)
            g_string_append_printf(
                source, " const size_t %s = offsetof(struct { %s whole; }, whole%s);",
                unit_name(unit, "offset", i), unit_name(unit, "type", parameter), spec_part(spec));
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
    const char *problem =
        debug_types_value(findings->types, unit_name(unit, "parameter", index), type);

    if (problem)
        return problem;
    /* A typedef of an array. */
    const guint64 array_bytes = read_number(findings->object, unit_name(unit, "array", index));
    if (array_bytes > 0 && type->pointee_bytes > 0)
        prototype_parameter(unit->workload->prototype, index)->array_length =
            text_format("%" G_GUINT64_FORMAT, array_bytes / type->pointee_bytes);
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
    g_autofree FunctionType *function = g_new0(FunctionType, 1);
    const char *problem =
        debug_types_function(findings->types, unit_name(unit, "signature", 0), function);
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
    const char *problem = debug_types_value(findings->types, unit_name(unit, "spec", index), &type);
    if (problem)
        return origin_error(spec->origin, error, "%s", problem);
    type.offset = read_number(findings->object, unit_name(unit, "offset", index));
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
    for (guint i = 0; i < unit->target_count; i++) {
        const char *symbol = object_reference(findings->object, unit_name(unit, "target", i));
        unit->targets[i].linker_name = symbol ? symbol : unit->targets[i].name;
    }
    /* The headers may hold code or data that others need. */
    unit->links_shim = unit->workload->sources->len > 0;
    for (const char **name = findings->object->defined; *name; name++)
        unit->links_shim |= !strstr(*name, "latput_");
}

static gboolean read_probe(const GPtrArray *units, const char *path, GError **error)
{
    g_autoptr(Object) object = object_open_compiled(path, error);

    if (!object)
        return FALSE;
    gboolean is_x87 = read_number(object, "latput_long_double_digits") == X87_DIGITS;
    g_autoptr(DebugTypes) types =
        debug_types_open(path, is_x87 ? LATPUT_LONG_DOUBLE : LATPUT_BINARY128, error);
    struct findings findings = {object, types, read_number(object, "latput_vector_bytes")};

    for (guint i = 0; types && i < units->len; i++)
        read_answers(&findings, units->pdata[i]);
    return types != NULL;
}

/* One compilation, for units with the same headers. */
static Step *queue_probe(const GPtrArray *units)
{
    g_autoptr(GString) source = g_string_new(NULL);

    diagnostics_append(source, OUR_ORIGIN,
                       "const size_t latput_vector_bytes = LATPUT_VECTOR_BYTES, "
                       "latput_long_double_digits = __LDBL_MANT_DIG__;");
    for (guint i = 0; i < units->len; i++)
        write_questions(units->pdata[i], source);
    Step *step = unit_compile(units->pdata[0], source);
    step_add(step, "-g", "-gdwarf-5", "-gno-split-dwarf", "-fno-debug-types-section", NULL);
    return step;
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

/* Adds UNIT to one of the GROUPS from FIRST on that has its headers, or else to a new one. */
static void assign(GPtrArray *groups, guint first, Unit *unit)
{
    guint i = first;

    while (i < groups->len && !have_same_headers(((GPtrArray *)groups->pdata[i])->pdata[0], unit))
        i++;
    if (i == groups->len)
        g_ptr_array_add(groups, g_ptr_array_new());
    g_ptr_array_add(groups->pdata[i], unit);
}

/* An inputs file's header need not declare its function: it may be the user's, or a macro. */
static gboolean note_undeclared(Unit *unit, const char *messages)
{
    const char *name = unit->workload->prototype->name;

    if (!unit->header_declares ||
        (!strstr(messages, text_format("'%s' undeclared", name)) &&
         !strstr(messages, text_format("undeclared identifier '%s'", name))))
        return FALSE;
    unit->header_declares = FALSE;
    return TRUE;
}

/* After any other failure, each unit is compiled alone, to find the one at fault. */
static void plan_retries(GPtrArray *groups, const GPtrArray *units, const Step *step)
{
    Unit *first = units->pdata[0];
    gboolean explained = FALSE;
    guint together = groups->len;

    for (guint i = 0; i < units->len; i++)
        explained |= note_undeclared(units->pdata[i], step->output);
    if (!explained && units->len == 1)
        toolchain_check(first->tools, step, &first->error);
    for (guint i = 0; !first->error && i < units->len; i++)
        assign(groups, explained ? together : groups->len, units->pdata[i]);
}

gboolean probe_units(Toolchain *tools, GPtrArray *units, GError **error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) steps = g_ptr_array_new(); /* one for each group */

    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (!unit->error && !look_up_in_table(unit))
            assign(groups, 0, unit);
    }
    do {
        guint first = steps->len;
        while (steps->len < groups->len)
            g_ptr_array_add(steps, queue_probe(groups->pdata[steps->len]));
        if (!toolchain_run(tools, error))
            return FALSE;
        for (guint i = first; i < steps->len; i++) {
            const Step *step = steps->pdata[i];
            if (!step->succeeded)
                plan_retries(groups, groups->pdata[i], step);
            else if (!read_probe(groups->pdata[i], step->product, error))
                return FALSE;
        }
    } while (steps->len < groups->len);
    return TRUE;
}
