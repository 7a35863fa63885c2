#include "workload/workload.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/text.h"
#include "workload/inputs_file.h"

#define SUFFIX "-inputs"

static void phrase_clear(gpointer phrase)
{
    g_free(((Phrase *)phrase)->text);
}

static GArray *phrases_new(void)
{
    GArray *phrases = g_array_new(FALSE, FALSE, sizeof(Phrase));
    g_array_set_clear_func(phrases, phrase_clear);
    return phrases;
}

static void variant_free(gpointer any)
{
    Variant *variant = any;
    g_free(variant->name);
    g_array_unref(variant->rows);
    g_ptr_array_unref(variant->specs);
    g_free(variant);
}

Workload *workload_new(const char *name)
{
    Workload *workload = g_new(Workload, 1);
    *workload =
        (Workload){g_strdup(name), .includes = phrases_new(), .sources = phrases_new(),
                   .specs = specs_new(), .variants = g_ptr_array_new_with_free_func(variant_free)};
    return workload;
}

void workload_free(gpointer any)
{
    Workload *workload = any;
    g_free(workload->name);
    g_free(workload->group);
    g_free(workload->file);
    g_free(workload->folder);
    g_free(workload->text);
    prototype_free(workload->prototype);
    g_array_unref(workload->includes);
    g_array_unref(workload->sources);
    phrase_clear(&workload->init);
    phrase_clear(&workload->per);
    g_ptr_array_unref(workload->specs);
    g_ptr_array_unref(workload->variants);
    g_free(workload);
}

Variant *workload_variant(Workload *workload, const char *name)
{
    for (guint i = 0; i < workload->variants->len; i++)
        if (g_str_equal(((Variant *)workload->variants->pdata[i])->name, name))
            return workload->variants->pdata[i];
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Row)), specs_new()};
    g_ptr_array_add(workload->variants, variant);
    return variant;
}

gboolean workload_is_column(const Workload *workload, const Variant *variant,
                            const Parameter *parameter)
{
    return variant->rows->len > 0 && !parameter->is_output &&
           !specs_find(workload->specs, parameter->name) &&
           !specs_find(variant->specs, parameter->name);
}

/* "exp" from "benchtests/exp-inputs", or from "exp-inputs.txt" as some editors save it. */
static char *function_of(const char *path)
{
    char *name = g_path_get_basename(path), *suffix = strcasestr(name, SUFFIX);
    name[suffix ? (size_t)(suffix - name) : strcspn(name, ".")] = '\0';
    return name;
}

char **workload_shipped_names(const char *group)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *pattern = g_strdup_printf("workloads/%s/*" SUFFIX, group ? group : "*");

    for (const struct asset *asset = latput_assets; asset->name; asset++)
        if (g_pattern_match_simple(pattern, asset->name)) {
            g_autofree char *name = function_of(asset->name);
            g_strv_builder_add(names, name);
        }
    return g_strv_builder_end(names);
}

static const struct asset *find_shipped(const char *name)
{
    g_autofree char *ending = g_strconcat("/", name, SUFFIX, NULL);
    for (const struct asset *asset = latput_assets; asset->name; asset++)
        if (syntax_is_identifier(name) && g_str_has_suffix(asset->name, ending))
            return asset;
    return NULL;
}

const char *workload_shipped_text(const char *name, GError **error)
{
    if (find_shipped(name))
        return find_shipped(name)->data;
    g_auto(GStrv) names = workload_shipped_names(NULL);
    g_autofree char *hint = text_suggest(name, (const char **)names);
    bad_input(error,
              "no shipped workload '%s'%s\n'latput list' names them all; for another function "
              "give its prototype, as in 'double %s(double x)'",
              name, hint, name);
    return NULL;
}

static Workload *from_shipped(const char *name, const struct asset *asset, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(asset->name);
    g_autoptr(Workload) workload = workload_new(name);

    workload->group = g_path_get_basename(folder);
    workload->file = g_path_get_basename(asset->name);
    workload->text = g_strdup(asset->data);
    return inputs_file_parse(workload, error) ? g_steal_pointer(&workload) : NULL;
}

static Workload *from_file(const char *path, GError **error)
{
    g_autofree char *name = function_of(path);
    g_autoptr(Workload) workload = workload_new(name);

    workload->file = g_strdup(path);
    workload->folder = g_path_get_dirname(path);
    workload->text = text_read_file(path, error);
    return workload->text && inputs_file_parse(workload, error) ? g_steal_pointer(&workload) : NULL;
}

static Workload *from_prototype(const char *text, GError **error)
{
    g_autofree char *one_line = g_strdelimit(g_strdup(text), "\r\n", ' ');
    g_autofree char *label = g_strdup_printf("prototype '%.200s'", one_line);
    Prototype *prototype = prototype_parse(one_line, origin_new(label, 0), error);

    if (!prototype)
        return NULL;
    Workload *workload = workload_new(prototype->name);
    workload->prototype = prototype;
    workload_variant(workload, "");
    return workload;
}

Workload *workload_open(const char *operand, GError **error)
{
    const struct asset *asset = find_shipped(operand);

    if (asset)
        return from_shipped(operand, asset, error);
    if (g_file_test(operand, G_FILE_TEST_EXISTS) || strcasestr(operand, SUFFIX))
        return from_file(operand, error);
    if (strpbrk(operand, "( "))
        return from_prototype(operand, error);
    if (!syntax_is_identifier(operand))
        return from_file(operand, error);
    workload_shipped_text(operand, error);
    return NULL;
}
