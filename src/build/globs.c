#include "build/globs.h"

#include "base/text.h"
#include "build/statics.h"
#include "build/system_libraries.h"
#include "workload/syntax.h"

#include <fnmatch.h>

struct function {
    const char *symbol;
    const CodeFile *file; /* NULL if it is the C library's, or if that is not clear yet */
    const char *name;     /* [FILE:]SYMBOL */
    gboolean is_match;
};

static gboolean matches(const char *pattern, const char *symbol)
{
    return fnmatch(pattern, symbol, 0) == 0 && syntax_is_identifier(symbol);
}

static void list_globals(const Object *object, GHashTable *names)
{
    for (const char **name = object->defined; *name; name++)
        if (object_symbol(object, *name)->is_code)
            g_hash_table_add(names, (char *)*name);
}

/* The files whose SYMBOL is meant by that name alone: those with a global one, if there are any. */
static GPtrArray *holders_of(const Code *code, const char *symbol)
{
    GPtrArray *holders = code_owners(code, symbol);

    if (holders->len > 0)
        return holders;
    FOR_EACH_FILE (file, code)
        if (statics_has(file, symbol, TRUE))
            g_ptr_array_add(holders, file);
    return holders;
}

static void add_match(GArray *found, const char *symbol, const CodeFile *file, gboolean qualified)
{
    const char *name = qualified ? text_format("%s:%s", file->path, symbol) : symbol;
    g_array_append_val(found, ((struct function){symbol, file, name, TRUE}));
}

static void match_in_file(const Code *code, const CodeFile *file, const char *glob, GArray *found)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter all;
    gpointer symbol;

    list_globals(file->contents, names);
    statics_list(file, names);
    for (g_hash_table_iter_init(&all, names); g_hash_table_iter_next(&all, &symbol, NULL);) {
        if (!matches(code_symbol_of(glob), symbol))
            continue;
        g_autoptr(GPtrArray) holders = holders_of(code, symbol);
        gboolean is_hidden = !object_symbol(file->contents, symbol) && system_defines(symbol);
        if (code_file_of(code, glob))
            add_match(found, symbol, file, TRUE);
        else if (g_ptr_array_find(holders, file, NULL))
            add_match(found, symbol, file, holders->len > 1 || is_hidden);
    }
}

/* Only a pattern that asks for them gets the inner names, or those of the vector ABI. */
static void match_in_system(const Code *code, const char *pattern, GArray *found)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter all;
    char *symbol;

    for (SystemLibrary library = 0; library < SYSTEM_LIBRARIES; library++)
        list_globals(system_library(library), names);
    g_hash_table_iter_init(&all, names);
    while (g_hash_table_iter_next(&all, (gpointer *)&symbol, NULL)) {
        if (!matches(pattern, symbol) || (*symbol == '_' && *pattern != '_'))
            continue;
        g_autoptr(GPtrArray) owners = code_owners(code, symbol);
        if (owners->len == 0 && (system_is_vector_name(symbol) || system_defines(symbol)))
            add_match(found, symbol, NULL, FALSE);
    }
}

/* Numbers count as such, so that sad_8 comes before sad_16. The sort keeps the files' order. */
static int by_symbol(const void *a, const void *b)
{
    return strverscmp(((const struct function *)a)->symbol, ((const struct function *)b)->symbol);
}

static gboolean find_matches(const Code *code, const char *glob, GArray *found, GError **error)
{
    const CodeFile *only = code_file_of(code, glob);

    FOR_EACH_FILE (file, code)
        if (!only || file == only)
            match_in_file(code, file, glob, found);
    if (!only && found->len == 0)
        match_in_system(code, glob, found);
    g_array_sort(found, by_symbol);
    if (found->len > 0)
        return TRUE;
    if (only)
        return bad_input(error, "no function in %s matches '%s'", only->path, code_symbol_of(glob));
    return bad_input(error, "no function in %sthe C library matches '%s'",
                     code->files->len > 0 ? "your code or " : "", glob);
}

static struct function named_function(const Code *code, const char *name)
{
    struct function function = {code_symbol_of(name), code_file_of(code, name), name};
    g_autoptr(GPtrArray) holders = holders_of(code, function.symbol);

    if (!function.file && holders->len == 1)
        function.file = holders->pdata[0];
    return function;
}

static gboolean is_qualified(const struct function *function)
{
    return code_path_of(function->name) != NULL;
}

/* Beside FILE:expf, expf is the C library's. */
static gboolean are_same(const struct function *a, const struct function *b)
{
    return g_str_equal(a->symbol, b->symbol) && a->file == b->file &&
           (is_qualified(a) == is_qualified(b) || !system_defines(a->symbol));
}

/* A function that is named twice is timed twice, which shows the noise. */
static void add_function(GArray *functions, struct function function)
{
    for (guint i = 0; i < functions->len; i++) {
        const struct function *earlier = &g_array_index(functions, struct function, i);
        if ((earlier->is_match || function.is_match) && are_same(earlier, &function))
            return;
    }
    g_array_append_val(functions, function);
}

static gboolean add_name(const Code *code, const char *name, GArray *functions, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct function));

    if (!code_is_glob(name))
        add_function(functions, named_function(code, name));
    else if (!find_matches(code, name, found, error))
        return FALSE;
    for (guint i = 0; i < found->len && functions->len <= MAX_FUNCTIONS; i++)
        add_function(functions, g_array_index(found, struct function, i));
    return functions->len <= MAX_FUNCTIONS || found->len == 0 ||
           bad_input(error, "more functions than the limit of %d: '%s' matches %u", MAX_FUNCTIONS,
                     name, found->len);
}

gboolean globs_expand(Code *code, GError **error)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(struct function));
    gboolean has_glob = FALSE;

    for (char **name = code->functions; name && *name; name++)
        has_glob |= code_is_glob(*name);
    if (!has_glob)
        return TRUE;
    if (!statics_survey(code, error))
        return FALSE;
    for (char **name = code->functions; *name; name++)
        if (!add_name(code, text_intern(*name), functions, error))
            return FALSE;
    g_strfreev(code->functions);
    code->functions = g_new0(char *, functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        code->functions[i] = g_strdup(g_array_index(functions, struct function, i).name);
    return TRUE;
}
