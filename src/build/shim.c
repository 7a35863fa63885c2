#include "build/shim.h"

#include "base/text.h"
#include "build/diagnostics.h"

const char *shim_define(Unit *unit, const char *definition)
{
    const char *symbol = g_hash_table_lookup(unit->shim_symbols, definition);

    if (symbol)
        return symbol;
    symbol = text_format(SHIM_PREFIX "%u_%u", unit->number, g_hash_table_size(unit->shim_symbols));
    g_hash_table_insert(unit->shim_symbols, g_strdup(definition), (char *)symbol);
    diagnostics_append(unit->shim, OUR_ORIGIN, "#undef LATPUT_NAME\n#define LATPUT_NAME %s\n",
                       symbol);
    g_string_append(unit->shim, definition);
    return symbol;
}

void *shim_link(Unit *unit, const char *symbol)
{
    unit->links_shim = TRUE;
    return program_link(unit_own_program(unit), symbol);
}

const char *shim_type_name(const struct latput_type *type, const char *declared)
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
        return declared;
    if (names[type->fields->kind])
        return names[type->fields->kind];
    return text_format(type->size > sizeof(gint64) ? "__%sint%d_t" : "%sint%d_t", sign,
                       CHAR_BIT * type->size);
}

/* Gives each argument and variable that the PHRASES mention its value from the row. */
static GString *start_function(const Unit *unit, const char *result,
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
        const char *type = shim_type_name(member->type, unit_name(unit, "type", i));
        g_string_append_printf(text, " %s %s = *(const %s *)((const char *)latput_row + %zu);",
                               type, member->name, type, member->offset);
    }
    return text;
}

void *shim_hook(Unit *unit, const struct latput_signature *signature, const Phrase *hook)
{
    if (!hook[FROM_FILE].text && !hook[FROM_OPTION].text)
        return NULL;
    g_autoptr(GString) text = start_function(unit, "void", signature, hook, HOOK_PARTS);

    for (size_t i = 0; i < HOOK_PARTS; i++)
        if (hook[i].text)
            diagnostics_append(text, hook[i].origin, "%s\n;", hook[i].text);
    return shim_link(unit, shim_define(unit, g_string_append_c(text, '}')->str));
}

void *shim_formula(Unit *unit, const struct latput_signature *signature, const Phrase *expression)
{
    g_autoptr(GString) text = start_function(unit, "double", signature, expression, 1);

    diagnostics_append(text, expression->origin, "return (double)(%s); }", expression->text);
    return shim_link(unit, shim_define(unit, text->str));
}

/* An alias is the function itself, even a static one, and no call of it. */
void *shim_function(Unit *unit, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostics_append(text, unit->workload->prototype->origin,
                       "extern %s %s, LATPUT_NAME LATPUT_ALIAS(%s);",
                       unit_name(unit, "function", 0), name, name);
    return shim_link(unit, shim_define(unit, text->str));
}
