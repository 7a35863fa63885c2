#include "workload/spec_check.h"

#include "lib/type/value.h"
#include "workload/dependencies.h"

enum { MAX_VARIABLES = 8, MAX_SPECS = 64 };

/* Rows that follow each other are hardly meant for a function that takes a stride. */
static gboolean check_stride(const Spec *plane, const GPtrArray *specs, const Prototype *prototype,
                             GError **error)
{
    for (guint i = 0; !plane->shape[LATPUT_STRIDE] && i < prototype->parameters->len; i++) {
        const char *name = prototype_parameter(prototype, i)->name;
        const Spec *own = specs_find(specs, name);
        gboolean is_taken = !strcasestr(name, "stride") && !strcasestr(name, "pitch");

        for (guint j = 0; j < specs->len; j++)
            is_taken |= syntax_mentions(((Spec *)specs->pdata[j])->shape[LATPUT_STRIDE], name);
        if (!is_taken && own && own->kind != SPEC_CHOICE)
            return origin_error(plane->origin, error, "say where its rows lie, as in stride=%s",
                                name);
    }
    return TRUE;
}

static gboolean check_buffer(const Spec *spec, const GPtrArray *specs, const Prototype *prototype,
                             GError **error)
{
    int index = prototype_find(prototype, spec->name);

    if (*spec_part(spec) || (index < 0 && spec->kind == SPEC_OUTPUT))
        return origin_error(
            spec->origin, error,
            "only a parameter or a variable can be a buffer, and only a parameter an 'out'");
    if (spec->kind == SPEC_PLANE && !check_stride(spec, specs, prototype, error))
        return FALSE;
    if (index < 0)
        return TRUE;
    const Type *type = &prototype_parameter(prototype, index)->type;
    if (!latput_is_pointer(&type->layout))
        return origin_error(spec->origin, error, "%s is not a pointer", spec->name);
    if (spec->kind == SPEC_LINES && type->element.size != 1)
        return origin_error(spec->origin, error,
                            "lines() gives strings of bytes, and %s points to wider elements",
                            spec->name);
    return spec->kind != SPEC_OUTPUT || type->pointee_bytes > 0 ||
           origin_error(spec->origin, error,
                        "'out' needs a pointer to a complete type; use buffer(BYTES, role=out)");
}

static gboolean check_spec(const Spec *spec, const GPtrArray *specs, const Workload *workload,
                           GError **error)
{
    const gboolean is_variable = spec_parameter(spec, specs, workload->prototype) < 0;

    if (spec_is_buffer(spec) && !check_buffer(spec, specs, workload->prototype, error))
        return FALSE;
    if (!is_variable && !workload_type_of(workload, spec->name))
        return origin_error(spec->origin, error, "%s is no buffer here, so it has no %s",
                            spec_root(spec), spec_part(spec));
    if (is_variable && *spec_part(spec) && !g_strv_contains(shape_names, spec_part(spec) + 1))
        return origin_error(spec->origin, error,
                            "of a buffer, only .size, .align, .offset, .pad, .before, .room, "
                            ".stride, .border and .height can be set");
    return TRUE;
}

gboolean specs_check(const GPtrArray *specs, const Workload *workload, guint rows, GError **error)
{
    guint buffers = 0, variables = 0;

    for (guint i = 0; i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        if (!check_spec(spec, specs, workload, error))
            return FALSE;
        buffers += spec_is_buffer(spec);
        variables += spec_parameter(spec, specs, workload->prototype) < 0;
        if (buffers > LATPUT_MAX_BUFFERS || variables > MAX_VARIABLES || i >= MAX_SPECS)
            return origin_error(spec->origin, error,
                                "more than the limit of %d buffers, %d variables or %d values",
                                LATPUT_MAX_BUFFERS, MAX_VARIABLES, MAX_SPECS);
        if (rows && spec_is_listed(spec) && spec->count != rows)
            return origin_error(spec->origin, error, "%u values, but another argument has %u",
                                spec->count, rows);
        rows = spec_is_listed(spec) ? spec->count : rows;
    }
    g_autoptr(GPtrArray) order = specs_in_order(specs, workload, error);
    return order != NULL;
}
