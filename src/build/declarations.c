#include "build/declarations.h"

#include "base/text.h"
#include "build/debug_declarations.h"
#include "build/diagnostics.h"
#include "build/libc_headers.h"
#include "build/statics.h"
#include "build/system_libraries.h"
#include "build/undefined.h"

/* Types that are unknown have the name in theirs, so that the compiler's messages give it back. */
#define UNTYPED_RESULT "latput_result_of_"
#define UNTYPED_DATA "latput_bytes_of_"

void declarations_init(Declarations *it, const Code *code, const Unit *unit)
{
    *it =
        (Declarations){code, unit, g_ptr_array_new(), g_string_new(NULL),
                       .debug = g_hash_table_new_full(NULL, NULL, NULL, debug_declarations_close)};
}

void declarations_clear(Declarations *it)
{
    g_ptr_array_unref(it->names);
    g_string_free(it->text, TRUE);
    g_hash_table_unref(it->debug);
}

static const char *type_from_dwarf(Declarations *it, const CodeFile *file, const Symbol *symbol,
                                   const char *name)
{
    gconstpointer key = symbol->member ? symbol->member : text_intern(file->object);
    DebugDeclarations *debug = g_hash_table_lookup(it->debug, key);
    Toolchain *tools = it->code->tools;

    if (!debug) {
        debug = debug_declarations_open(symbol->member
                                            ? toolchain_write(tools, toolchain_name(tools, ".o"),
                                                              symbol->member, symbol->member_bytes)
                                            : file->object);
        g_hash_table_insert(it->debug, (gpointer)key, debug);
    }
    return debug_declarations_type(debug, name, GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL,
                                   it->text);
}

static const char *type_from_workload(const Unit *unit, const char *name)
{
    gboolean is_timed = g_str_equal(unit->workload->prototype->name, name);

    for (guint i = 0; i < unit->target_count; i++)
        is_timed |= g_str_equal(code_symbol_of(unit->targets[i].name), name);
    return is_timed && !system_is_vector_name(name) ? unit_name(unit, "function", 0) : NULL;
}

/* A long holds any integer or pointer. */
static const char *untyped_function(Declarations *it, const char *name)
{
    g_string_append_printf(it->text, "typedef long " UNTYPED_RESULT "%s;\n", name);
    return text_format("__typeof__(" UNTYPED_RESULT "%s ())", name);
}

/* Bytes in a struct have an address, but no value. What is as small as a pointer may be one, so it
 * must not decay to its own address as an array does. */
static const char *untyped_data(Declarations *it, const char *name, size_t bytes)
{
    gboolean is_array = bytes == 0 || bytes > sizeof(void *);

    it->untyped_data = name;
    g_string_append_printf(it->text, "struct " UNTYPED_DATA "%s { char bytes[%zu]; };\n", name,
                           is_array ? 1 : bytes);
    return text_format("__typeof__(struct " UNTYPED_DATA "%s%s)", name,
                       !is_array ? ""
                       : bytes   ? text_format("[%zu]", bytes)
                                 : "[]");
}

/* Assembly may keep its tables among its code. */
static gboolean is_function(const Declarations *it, const Symbol *symbol, const char *name)
{
    return symbol->is_code &&
           (GELF_ST_TYPE(symbol->entry.st_info) != STT_NOTYPE ||
            text_capture(text_format("\\b(%s)\\s*\\(", name), it->unit->shim->str));
}

static void declare(Declarations *it, const CodeFile *file, const Symbol *symbol, const char *name)
{
    const char *type = type_from_dwarf(it, file, symbol, name);

    if (!type && symbol->is_code)
        type = type_from_workload(it->unit, name);
    if (!type)
        type = is_function(it, symbol, name) ? untyped_function(it, name)
                                             : untyped_data(it, name, symbol->entry.st_size);
    g_string_append_printf(it->text, "extern %s%s %s",
                           GELF_ST_TYPE(symbol->entry.st_info) == STT_TLS ? "__thread " : "", type,
                           name);
    if (g_ptr_array_find(file->exposed, name, NULL))
        g_string_append_printf(it->text, " __asm__(\"%s\")", code_name_in(file, name));
    /* Else the program would get a copy of the variable, which the library might not use. */
    if (file->kind == CODE_SHARED && !symbol->is_code)
        g_string_append(it->text, " __attribute__((weak))");
    g_string_append(it->text, ";\n");
    g_ptr_array_add(it->names, (char *)name);
}

static gboolean add_headers(Declarations *it, guint32 headers)
{
    guint32 before = it->libc_headers;
    return (it->libc_headers |= headers) != before;
}

static gboolean add_global(Declarations *it, const char *name)
{
    g_autoptr(GPtrArray) owners = code_owners(it->code, name);
    const CodeFile *owner = owners->len > 0 ? owners->pdata[0] : NULL;

    if (owner)
        declare(it, owner, object_symbol(owner->contents, name), name);
    return owner != NULL;
}

gboolean declarations_add_known(Declarations *it, const char *name)
{
    return add_global(it, name) || add_headers(it, libc_header_of(name));
}

/* Of two files that have it, the one with the function to time is meant. */
static CodeFile *timed_file_with(const Declarations *it, const char *name)
{
    const char *path = it->unit->targets->location.file;

    for (guint i = 1; i < it->unit->target_count; i++)
        if (it->unit->targets[i].location.file != path)
            return NULL;
    FOR_EACH_FILE (file, it->code)
        if (file->path == path && statics_has(file, name, FALSE))
            return file;
    return NULL;
}

static gboolean add_static(Declarations *it, const char *name, gboolean *found, GError **error)
{
    CodeFile *file;

    if (!statics_survey(it->code, error) ||
        !statics_find(it->code, timed_file_with(it, name), name, FALSE, &file, error))
        return FALSE;
    if (!file)
        return TRUE;
    statics_expose(file, name);
    if (!statics_keep(it->code, error))
        return FALSE;
    const Symbol *symbol = object_local(file->contents, name);
    symbol = symbol ? symbol : object_symbol(file->contents, name);
    if ((*found = symbol != NULL))
        declare(it, file, symbol, name);
    return TRUE;
}

/* A function that no header has can still be in a library. */
static gboolean add_foreign(Declarations *it, const char *name, GError **error)
{
    const char *type = type_from_workload(it->unit, name);

    if (code_is_all_known(it->code) && it->code->tools->shares_libc && !system_defines(name) &&
        !system_is_vector_name(name))
        return bad_input(error, "%s", undefined_message(name));
    type = type ? type : untyped_function(it, name);
    g_string_append_printf(it->text, "extern %s %s;\n", type, name);
    g_ptr_array_add(it->names, (char *)name);
    return TRUE;
}

gboolean declarations_add_missing(Declarations *it, const char *name, gboolean is_called,
                                  gboolean *did_anything, GError **error)
{
    *did_anything = FALSE;
    if (g_ptr_array_find(it->names, name, NULL) || (*did_anything = add_global(it, name)))
        return TRUE;
    /* A static of the user's counts, unless this calls what the C library has too. */
    if (!(is_called && system_defines(name)) && !add_static(it, name, did_anything, error))
        return FALSE;
    *did_anything =
        *did_anything || add_headers(it, libc_header_of(name)) || add_headers(it, ALL_LIBC_HEADERS);
    if (*did_anything || !is_called)
        return TRUE;
    return *did_anything = add_foreign(it, name, error);
}

/* The headers must not declare the names that the user has put to other uses. */
static void write_libc_headers(const Declarations *it, GString *source)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < it->names->len; i++)
        g_hash_table_add(taken, it->names->pdata[i]);
    FOR_EACH_FILE (file, it->code)
        for (const char **name = file->contents->defined; *name; name++)
            if (system_defines(*name))
                g_hash_table_add(taken, (char *)*name);
    g_autoptr(GList) names = g_hash_table_get_keys(taken);
    for (const GList *each = names; each; each = each->next) {
        const char *name = each->data;
        g_string_append_printf(source,
                               "#pragma push_macro(\"%s\")\n#undef %s\n#define %s latput_libc_%s\n",
                               name, name, name, name);
    }
    libc_headers_include(source, it->libc_headers);
    for (const GList *each = names; each; each = each->next)
        g_string_append_printf(source, "#pragma pop_macro(\"%s\")\n", (char *)each->data);
}

void declarations_write(const Declarations *it, GString *source)
{
    diagnostics_append(source, OUR_ORIGIN, "\n");
    if (it->libc_headers)
        write_libc_headers(it, source);
    g_string_append(source, it->text->str);
}

/* Its address may become any pointer; all else that draws a message treats it as a value. */
static const char *misused_data(const Declarations *it, const char *output)
{
    const char *name =
        text_capture("(?:error: |warning: (?=.*-Wint-conversion)).*" UNTYPED_DATA "(\\w+)", output);

    if (!name && it->untyped_data &&
        text_capture("(comparison between pointer and integer|error: .*(?:array type|struct type "
                     "value|aggregate value|subscripted value|wrong type argument))",
                     output))
        return it->untyped_data;
    return name ? name
                : text_capture("note: .*but argument is of type '[^*']*" UNTYPED_DATA "(\\w+)'",
                               output);
}

gboolean declarations_check_uses(const Declarations *it, const char *output, GError **error)
{
    const char *function = text_capture("conversion from '" UNTYPED_RESULT
                                        "(\\w+)'.* to '(?:float|double|long double|_Float)",
                                        output),
               *data = misused_data(it, output);

    if (!function && !data)
        return TRUE;
    return bad_input(error,
                     "the type of '%s' is unknown, so %s; --include a header that declares it, or "
                     "build its file with -g",
                     function ? function : data,
                     function ? "its result can only be an integer or a pointer"
                              : text_format("only its address, &%s, can be used", data));
}
