#include "workload/operand.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/text.h"
#include "workload/inputs_file.h"
#include "workload/vector_name.h"

#define SUFFIX "-inputs"

/* "exp" from "benchtests/exp-inputs", or from "exp-inputs.txt" as some editors save it. */
static const char *function_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *suffix = strcasestr(name, SUFFIX);

    name[suffix ? (size_t)(suffix - name) : strcspn(name, ".")] = '\0';
    return text_intern(name);
}

char **workload_shipped_names(const char *group)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *pattern = g_strdup_printf("workloads/%s/*" SUFFIX, group ? group : "*");

    for (const struct asset *asset = latput_assets; asset->name; asset++)
        if (g_pattern_match_simple(pattern, asset->name))
            g_strv_builder_add(names, function_of(asset->name));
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

/* PATH is a user's file, unless there is a SHIPPED one. */
static Workload *from_file(const char *path, const struct asset *shipped, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(Workload) workload = workload_new(function_of(path));

    workload->group = shipped ? text_intern(strrchr(folder, '/') + 1) : NULL;
    workload->folder = shipped ? NULL : text_intern(folder);
    workload->file = shipped ? g_path_get_basename(path) : g_strdup(path);
    workload->text = shipped ? g_strdup(shipped->data) : text_read_file(path, error);
    return workload->text && inputs_file_parse(workload, error) ? g_steal_pointer(&workload) : NULL;
}

static Workload *from_prototype(const char *text, GError **error)
{
    g_autofree char *one_line = g_strdelimit(g_strdup(text), "\r\n", ' ');
    const Origin origin = {text_format("prototype '%.200s'", one_line)};
    const char *scope = text_capture("^[^(]*?((?:\\w+::)+)\\w+\\s*\\(", one_line);
    char *start = scope ? strstr(one_line, scope) : NULL;

    if (start)
        memset(start, ' ', strlen(scope));
    Prototype *prototype = prototype_parse(one_line, origin, error);

    if (!prototype)
        return NULL;
    Workload *workload = workload_new(prototype->name);
    workload->prototype = prototype;
    workload->cxx_name = scope ? text_format("%s%s", scope, prototype->name) : NULL;
    variant_named(workload->variants, "");
    return workload;
}

/* Its scalar function's workload if that is shipped; else the name says enough. */
static Workload *from_vector_name(const char *operand, const VectorName *name, GError **error)
{
    const struct asset *asset = find_shipped(name->scalar);
    g_autofree char *prototype = vector_name_prototype(name, operand);
    Workload *workload =
        asset ? from_file(asset->name, asset, error) : from_prototype(prototype, error);

    if (workload)
        workload->prototype->name = text_intern(operand);
    return workload;
}

Workload *workload_open(const char *operand, GError **error)
{
    VectorName vector;
    const struct asset *asset = find_shipped(operand);

    if (asset)
        return from_file(asset->name, asset, error);
    if (g_file_test(operand, G_FILE_TEST_EXISTS) || strcasestr(operand, SUFFIX))
        return from_file(operand, NULL, error);
    if (syntax_is_identifier(operand) && vector_name_parse(operand, &vector))
        return from_vector_name(operand, &vector, error);
    if (strpbrk(operand, "( "))
        return from_prototype(operand, error);
    if (!syntax_is_identifier(operand))
        return from_file(operand, NULL, error);
    workload_shipped_text(operand, error);
    return NULL;
}

Workload *workload_open_for_expressions(const char *operand, GError **error)
{
    const gboolean is_list = !*operand || g_str_equal(operand, "void") ||
                             (strpbrk(operand, " *") && !g_file_test(operand, G_FILE_TEST_EXISTS) &&
                              !text_capture("^([^(,\\[]*\\w)\\s*\\([^*]", operand));
    Workload *workload = is_list ? from_prototype(text_format("void expr(%s)", operand), error)
                                 : workload_open(operand, error);

    if (workload)
        workload->lacks_result_type = is_list;
    return workload;
}
