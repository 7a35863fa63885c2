/* Which file a function to time is in. */
#include "base/text.h"
#include "build/code.h"
#include "build/statics.h"
#include "build/system_libraries.h"

#include <stdio.h>

static gboolean refuse_missing(const CodeFile *file, const char *symbol, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    statics_list(file, names);
    for (const char **name = file->contents->defined; *name; name++)
        g_hash_table_add(names, (char *)*name);
    g_autofree const char **all = (const char **)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *suggestion = text_suggest(symbol, all);
    const char *hint = g_str_has_suffix(file->path, ".rs")
                           ? "; a Rust function must be `#[no_mangle] pub extern \"C\"`"
                           : statics_hint(file, symbol);
    return bad_input(error, "%s has no symbol '%s'%s", file->path, symbol,
                     *hint ? hint : suggestion);
}

static gboolean is_in_libmvec(const char *symbol)
{
    return system_is_vector_name(symbol) && object_symbol(system_library(LIBMVEC), symbol);
}

/* Else the user might not notice whose function is timed. */
static void warn_of_hidden_static(const Code *code, const char *symbol)
{
    FOR_EACH_FILE (file, code)
        if (file->kind < CODE_ARCHIVE && statics_has(file, symbol, TRUE) &&
            !g_ptr_array_find(file->exposed, text_intern(symbol), NULL) &&
            !code_is_qualified(code, file, symbol))
            fprintf(stderr, "latput: '%s' is the C library's; for the static one, use -f %s:%s\n",
                    symbol, file->path, symbol);
}

static gboolean find_static(const Code *code, const char *name, CodeFile **home, GError **error)
{
    const char *symbol = code_symbol_of(name);
    CodeFile *only = code_file_of(code, name);

    if (!only && (system_defines(symbol) || is_in_libmvec(symbol))) {
        warn_of_hidden_static(code, symbol);
        return TRUE;
    }
    if (!statics_find(code, only, symbol, TRUE, home, error))
        return FALSE;
    if (*home) {
        statics_expose(*home, symbol);
        return TRUE;
    }
    FOR_EACH_FILE (file, code)
        if (only ? file == only
                 : code_is_all_known(code) &&
                       (*statics_hint(file, symbol) || g_str_has_suffix(file->path, ".rs")))
            return refuse_missing(file, symbol, error);
    return TRUE;
}

static Location location_in(const CodeFile *file, const char *name)
{
    const Symbol *symbol = object_symbol(file->contents, name);

    symbol = symbol ? symbol : object_local(file->contents, name);
    return (Location){code_name_in(file, name),
                      file->path,
                      file->kind == CODE_SHARED ? file->object : NULL,
                      file,
                      symbol && GELF_ST_TYPE(symbol->entry.st_info) == STT_GNU_IFUNC,
                      .keeps_vectors = symbol && symbol->keeps_vectors};
}

/* Where the linker has to look, -lm brings libmvec too. */
static Location location_in_system(const Code *code, const char *symbol)
{
    const Toolchain *tools = code->tools;
    gboolean is_certain = code_is_all_known(code) && !tools->always_links;
    Location location = {symbol, .is_sought = !is_certain || !system_defines(symbol)};

    if (!tools->is_native || !is_in_libmvec(symbol))
        return location;
    location.keeps_vectors = object_symbol(system_library(LIBMVEC), symbol)->keeps_vectors;
    location.is_sought = !is_certain;
    location.library = is_certain ? system_library_path(LIBMVEC) : NULL;
    return location;
}

gboolean code_locate(const Code *code, const char *name, Location *location, GError **error)
{
    const char *symbol = code_symbol_of(name);
    CodeFile *home;

    if (!code_find_global(code, name, &home, error) ||
        (!home && !find_static(code, name, &home, error)))
        return FALSE;
    *location = home ? location_in(home, symbol) : location_in_system(code, symbol);
    return TRUE;
}
