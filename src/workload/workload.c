#include "workload/workload.h"

#include "base/text.h"

static void variant_free(gpointer any)
{
    Variant *variant = any;
    g_array_unref(variant->rows);
    g_ptr_array_unref(variant->specs);
    g_free(variant);
}

Workload *workload_new(const char *name)
{
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){text_intern(name),
                           .includes = g_array_new(FALSE, FALSE, sizeof(Phrase)),
                           .sources = g_array_new(FALSE, FALSE, sizeof(Phrase)),
                           .feeds = g_array_new(FALSE, FALSE, sizeof(Phrase)),
                           .specs = specs_new(),
                           .assignments = specs_new(),
                           .variants = g_ptr_array_new_with_free_func(variant_free),
                           .contract = g_ptr_array_new_with_free_func(variant_free),
                           .types = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return workload;
}

void workload_free(gpointer any)
{
    Workload *workload = any;
    g_free(workload->file);
    g_free(workload->text);
    g_clear_pointer(&workload->prototype, prototype_free);
    g_array_unref(workload->includes);
    g_array_unref(workload->sources);
    g_array_unref(workload->feeds);
    g_ptr_array_unref(workload->specs);
    g_ptr_array_unref(workload->assignments);
    g_ptr_array_unref(workload->variants);
    g_ptr_array_unref(workload->contract);
    g_hash_table_unref(workload->types);
    g_free(workload);
}

gboolean hook_mentions(const Phrase *hook, const char *name)
{
    return syntax_mentions(hook[FROM_FILE].text, name) ||
           syntax_mentions(hook[FROM_OPTION].text, name);
}

gboolean workload_hooks_mention(const Workload *workload, const char *name)
{
    return hook_mentions(workload->init, name) || hook_mentions(workload->reset, name) ||
           hook_mentions(workload->after, name) || syntax_mentions(workload->per.text, name);
}

Variant *variant_named(GPtrArray *variants, const char *name)
{
    for (guint i = 0; i < variants->len; i++)
        if (g_str_equal(((Variant *)variants->pdata[i])->name, name))
            return variants->pdata[i];
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){text_intern(name), g_array_new(FALSE, FALSE, sizeof(Row)), specs_new()};
    g_ptr_array_add(variants, variant);
    return variant;
}

gboolean workload_is_column(const Workload *workload, const Variant *variant,
                            const Parameter *parameter)
{
    return variant->rows->len > 0 && !parameter->is_output &&
           !specs_find(workload->specs, parameter->name) &&
           !specs_find(variant->specs, parameter->name);
}

const Type *workload_type_of(const Workload *workload, const char *name)
{
    int index = prototype_find(workload->prototype, name);

    if (index >= 0)
        return &prototype_parameter(workload->prototype, index)->type;
    return syntax_is_identifier(name) ? NULL : g_hash_table_lookup(workload->types, name);
}

const struct latput_type *workload_element(const Workload *workload, const Parameter *parameter,
                                           const Spec *buffer)
{
    const Type *type = &parameter->type;

    if (buffer->type)
        return &((const Type *)g_hash_table_lookup(workload->types, buffer->type))->layout;
    return buffer->kind == SPEC_OUTPUT && type->pointee.size > 0 ? &type->pointee : &type->element;
}
