#include "build/shim.h"

#include "build/code.h"
#include "build/diagnostics.h"
#include "build/object.h"

struct shim {
    const Unit *unit;
    GString *source;
    GHashTable *symbols; /* of each definition, so that a sweep's points share theirs */
    char *path;
    Object *object;
    Program *program;
    gboolean has_links;
};

Shim *shim_new(const Unit *unit)
{
    Shim *shim = g_new(Shim, 1);
    *shim = (Shim){unit, g_string_new(NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return shim;
}

void shim_free(Shim *shim)
{
    g_string_free(shim->source, TRUE);
    g_hash_table_unref(shim->symbols);
    g_free(shim->path);
    object_close(shim->object);
    g_free(shim);
}

gboolean shim_is_needed(const Shim *shim)
{
    return shim->source->len > 0 || shim->unit->headers_define;
}

Step *shim_compile_step(Shim *shim, GError **error)
{
    g_autoptr(GString) types = g_string_new(NULL);

    diagnostics_mark_ours(types);
    g_string_append(types, "#define LATPUT_QUOTE(NAME) #NAME\n"
                           "#define LATPUT_ALIAS(NAME) __attribute__((alias(LATPUT_QUOTE(NAME))))");
    unit_write_types(shim->unit, types);
    g_string_prepend(shim->source, types->str);
    shim->path = toolchain_path(shim->unit->tools, ".o");
    return unit_compile_step(shim->unit, shim->source, shim->path, error);
}

gboolean shim_load(Shim *shim, Program *program, GError **error)
{
    shim->program = program;
    shim->object = object_open(shim->path, error);
    return shim->object != NULL;
}

gboolean shim_is_loaded(const Shim *shim)
{
    return shim->object != NULL;
}

const char *shim_object(const Shim *shim)
{
    return shim->has_links || shim->unit->headers_define ? shim->path : NULL;
}

static const char *define(Shim *shim, const char *definition)
{
    char *symbol = g_hash_table_lookup(shim->symbols, definition);

    if (symbol)
        return symbol;
    symbol =
        g_strdup_printf(SHIM_PREFIX "%u_%u", shim->unit->number, g_hash_table_size(shim->symbols));
    g_hash_table_insert(shim->symbols, g_strdup(definition), symbol);
    diagnostics_mark_ours(shim->source);
    g_string_append_printf(shim->source, "#undef LATPUT_NAME\n#define LATPUT_NAME %s\n", symbol);
    g_string_append(shim->source, definition);
    return symbol;
}

static void *link_to(Shim *shim, const char *symbol)
{
    shim->has_links |= shim_is_loaded(shim);
    return shim_is_loaded(shim) ? program_link(shim->program, symbol) : NULL;
}

char *shim_type_name(const struct latput_type *type, const char *declared)
{
    static const char *const names[LATPUT_BINARY128 + 1] = {[LATPUT_BOOL] = "_Bool",
                                                            [LATPUT_BINARY16] = "_Float16",
                                                            [LATPUT_FLOAT] = "float",
                                                            [LATPUT_DOUBLE] = "double",
                                                            [LATPUT_LONG_DOUBLE] = "long double",
                                                            [LATPUT_BINARY128] =
                                                                "latput_binary128"};
    const char *sign = type->fields->kind == LATPUT_UNSIGNED ? "u" : "";

    if (!type_is_number(type))
        return g_strdup(declared);
    if (names[type->fields->kind])
        return g_strdup(names[type->fields->kind]);
    return g_strdup_printf(type->size > sizeof(gint64) ? "__%sint%d_t" : "%sint%d_t", sign,
                           CHAR_BIT * type->size);
}

/* Gives each argument and variable that the PHRASES mention its value from the row. */
static GString *start_function(const Shim *shim, const char *result,
                               const struct latput_signature *signature, const Phrase *phrases,
                               size_t count)
{
    GString *text = g_string_new(result);

    g_string_append(text, " LATPUT_NAME(const void *latput_row) {");
    for (size_t i = 0; i < signature->member_count; i++) {
        const struct latput_member *member = &signature->members[i];
        gboolean is_mentioned = FALSE;
        for (size_t phrase = 0; phrase < count; phrase++)
            is_mentioned |= syntax_mentions(phrases[phrase].text, member->name);
        if (!is_mentioned)
            continue;
        g_autofree char *declared = g_strdup_printf("latput_%u_type_%zu", shim->unit->number, i);
        g_autofree char *type = shim_type_name(member->type, declared);
        g_string_append_printf(text, " %s %s = *(const %s *)((const char *)latput_row + %zu);",
                               type, member->name, type, member->offset);
    }
    return text;
}

void *shim_hook(Shim *shim, const struct latput_signature *signature, const Phrase *statements,
                size_t count)
{
    g_autoptr(GString) text = start_function(shim, "void", signature, statements, count);

    for (size_t i = 0; i < count; i++)
        if (statements[i].text) {
            diagnostics_mark(text, statements[i].origin);
            g_string_append_printf(text, "%s\n;", statements[i].text);
        }
    return link_to(shim, define(shim, g_string_append_c(text, '}')->str));
}

void *shim_formula(Shim *shim, const struct latput_signature *signature, const Phrase *expression)
{
    g_autoptr(GString) text = start_function(shim, "double", signature, expression, 1);

    diagnostics_mark(text, expression->origin);
    g_string_append_printf(text, "return %s; }", expression->text);
    return link_to(shim, define(shim, text->str));
}

/* An alias is the function itself, even a static one, and no call of it. */
void *shim_function(Shim *shim, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostics_mark(text, shim->unit->workload->prototype->origin);
    g_string_append_printf(text, "extern latput_%u_function %s, LATPUT_NAME LATPUT_ALIAS(%s);",
                           shim->unit->number, name, name);
    return link_to(shim, define(shim, text->str));
}

GBytes *shim_array(Shim *shim, const char *definition, void **link)
{
    const char *symbol = define(shim, definition);

    if (!shim_is_loaded(shim))
        return NULL;
    if (link && object_reference(shim->object, symbol))
        *link = link_to(shim, symbol);
    return object_variable(shim->object, symbol);
}
