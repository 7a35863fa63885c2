#include "workload/dependencies.h"

#include "lib/type/value.h"
#include "workload/literal.h"

int spec_parameter(const Spec *spec, const GPtrArray *specs, const Prototype *prototype)
{
    const char *root = spec_root(spec);

    for (guint i = 0; i < specs->len && *spec_part(spec); i++)
        if (spec_is_buffer(specs->pdata[i]) && g_str_equal(((Spec *)specs->pdata[i])->name, root))
            return -1;
    return prototype_find(prototype, root);
}

static gboolean names_other(const Spec *spec, const char *name,
                            gboolean (*test)(const char *, const char *))
{
    return !g_str_equal(spec->name, name) && spec_names(spec, name, test);
}

gboolean spec_names_members(const Spec *spec, const GPtrArray *specs, const Prototype *prototype)
{
    gboolean names = FALSE;

    for (guint i = 0; !names && i < specs->len; i++)
        names = names_other(spec, ((Spec *)specs->pdata[i])->name, syntax_mentions);
    for (guint i = 0; !names && i < prototype->parameters->len; i++)
        names = names_other(spec, prototype_parameter(prototype, i)->name, syntax_mentions);
    return names;
}

gboolean spec_is_expression(const Spec *spec, const GPtrArray *specs, const Workload *workload)
{
    const Type *type = workload_type_of(workload, spec->name);
    Literal literal;

    if (spec_is_buffer(spec) || spec_is_listed(spec))
        return FALSE;
    if (spec->kind == SPEC_ONCE || spec_names_members(spec, specs, workload->prototype))
        return TRUE;
    if (spec->kind != SPEC_CHOICE || spec->count != 1)
        return FALSE;
    const char *text = spec->values[0];
    g_autoptr(GString) string = literal_parse_string(text, strlen(text));
    if (string || *text == '{' || g_str_equal(text, "NULL") ||
        literal_parse(text, strlen(text), &literal))
        return FALSE;
    /* For all else, only a call shows that a value is no constant. */
    return !type || type->layout.form == LATPUT_SCALAR ||
           g_regex_match_simple("\\w *\\(", text, G_REGEX_RAW, 0);
}

gboolean text_needs(const char *text, const char *name, const GPtrArray *specs)
{
    gboolean needs = syntax_uses(text, name);

    for (guint i = 0; !needs && i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        if (spec_is_buffer(spec) || spec_is_listed(spec) || !syntax_uses(text, spec_root(spec)))
            continue;
        for (guint value = 0; !needs && value < spec->count; value++) {
            g_autoptr(GPtrArray) others = g_ptr_array_copy((GPtrArray *)specs, NULL, NULL);
            g_ptr_array_set_free_func(others, NULL);
            g_ptr_array_remove_index(others, i);
            needs = text_needs(spec->values[value], name, others);
        }
    }
    return needs;
}

static gboolean is_set_up(const char *name, const GPtrArray *specs, const Workload *workload)
{
    gboolean is_so = hook_mentions(workload->init, name);

    for (guint i = 0; i < specs->len; i++)
        is_so |= ((Spec *)specs->pdata[i])->kind == SPEC_ONCE &&
                 names_other(specs->pdata[i], name, syntax_uses);
    return is_so;
}

gboolean spec_is_state(const Spec *buffer, const GPtrArray *specs, const Workload *workload)
{
    gboolean is_state = buffer->kind == SPEC_STATE || is_set_up(buffer->name, specs, workload);

    /* Or they get a pointer into it. */
    for (guint i = 0; !is_state && i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        const Type *type = workload_type_of(workload, spec->name);
        is_state = type && latput_is_pointer(&type->layout) && spec->kind == SPEC_CHOICE &&
                   is_set_up(spec->name, specs, workload) &&
                   text_needs(spec->values[0], buffer->name, specs);
    }
    return is_state;
}

struct ordering {
    const GPtrArray *specs;
    const Workload *workload;
    GPtrArray *order, *open;
};

static gboolean add_in_order(const struct ordering *it, Spec *spec, GError **error)
{
    if (g_ptr_array_find(it->order, spec, NULL) ||
        !(spec_is_buffer(spec) || spec_is_expression(spec, it->specs, it->workload)))
        return TRUE;
    if (g_ptr_array_find(it->open, spec, NULL))
        return origin_error(spec->origin, error, "'%s' and '%s' depend on each other", spec->name,
                            ((Spec *)it->open->pdata[it->open->len - 1])->name);
    g_ptr_array_add(it->open, spec);
    for (guint i = 0; i < it->specs->len; i++) {
        Spec *other = it->specs->pdata[i];
        /* An option such as p.offset belongs to its buffer; a part such as p.x overrides its whole.
         */
        gboolean is_needed = spec_root(other) == spec_root(spec)
                                 ? (spec_is_buffer(spec) ? other != spec
                                                         : *spec_part(spec) && !*spec_part(other) &&
                                                               !spec_is_buffer(other))
                                 : spec_names(spec, spec_root(other), syntax_uses);
        if (is_needed && !add_in_order(it, other, error))
            return FALSE;
    }
    g_ptr_array_remove(it->open, spec);
    g_ptr_array_add(it->order, spec);
    return TRUE;
}

GPtrArray *specs_in_order(const GPtrArray *specs, const Workload *workload, GError **error)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new(), open = g_ptr_array_new();
    const struct ordering it = {specs, workload, order, open};

    for (guint i = 0; i < specs->len; i++)
        if (!add_in_order(&it, specs->pdata[i], error))
            return NULL;
    return g_steal_pointer(&order);
}
