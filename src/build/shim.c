#include "build/shim.h"

#include "base/text.h"
#include "build/diagnostics.h"
#include "lib/type/value.h"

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

/* A function that is being written. */
struct body {
    const Scope *scope;
    GString *text;
    guint64 declared; /* members, a bit for each */
};

static void declare_names(struct body *body, const char *text, const char *hidden);

/* A variable is an integer of 64 bits, unless its expression makes it a pointer. */
static const char *variable_type(struct body *body, const struct latput_member *member)
{
    const Spec *spec = specs_find(body->scope->specs, member->name);

    if (spec_is_buffer(spec))
        return text_format("__typeof__(%s) *", spec->type ? spec->type : "unsigned char");
    if (latput_is_floating(member->type->fields) || spec->count != 1 ||
        !spec_is_expression(spec, body->scope->specs, body->scope->unit->workload))
        return shim_type_name(member->type, NULL);
    declare_names(body, spec->values[0], member->name);
    diagnostics_append(body->text, spec->origin, " ");
    return text_format("__typeof__(__builtin_choose_expr(__builtin_classify_type(%s) == "
                       "__builtin_classify_type((void *)0), ((void)0, %s), (int64_t)0))",
                       spec->values[0], spec->values[0]);
}

/* Gives each member that TEXT mentions, but for HIDDEN, its value from the row. Assigning to one,
 * or taking its address, is an error, since no call would see the change. */
static void declare_names(struct body *body, const char *text, const char *hidden)
{
    const struct latput_signature *signature = body->scope->signature;

    for (size_t i = 0; i < signature->member_count; i++) {
        const struct latput_member *member = &signature->members[i];
        if (body->declared >> i & 1 || !syntax_mentions(text, member->name) ||
            (g_strcmp0(hidden, member->name) == 0 && syntax_uses(text, hidden)))
            continue;
        body->declared |= (guint64)1 << i;
        const char *type =
            i < signature->argument_count
                ? shim_type_name(member->type, unit_name(body->scope->unit, "type", i))
                : variable_type(body, member);
        g_string_append_printf(
            body->text, " register %s const %s = *(%s const *)((const char *)latput_row + %zu);",
            type, member->name, type, member->offset);
    }
}

static const char *finish(struct body *body)
{
    g_autoptr(GString) text = g_string_append_c(body->text, '}');

    return shim_define(body->scope->unit, text->str);
}

void *shim_hook(const Scope *scope, const Phrase *hook, gboolean has_result)
{
    if (!hook[FROM_FILE].text && !hook[FROM_OPTION].text)
        return NULL;
    const gboolean is_after = hook == scope->unit->workload->after;
    struct body body = {
        scope,
        g_string_new(is_after
                         ? "void LATPUT_NAME(const void *latput_row, const void *latput_result) {"
                         : "void LATPUT_NAME(const void *latput_row) {")};

    for (size_t i = 0; i < HOOK_PARTS; i++)
        declare_names(&body, hook[i].text, NULL);
    if (has_result) {
        const char *type =
            shim_type_name(scope->signature->result, scope->unit->workload->prototype->result);
        g_string_append_printf(
            body.text, " __typeof__(%s) result = *(__typeof__(%s) *)latput_result;", type, type);
    }
    for (size_t i = 0; i < HOOK_PARTS; i++)
        if (hook[i].text)
            diagnostics_append(body.text, hook[i].origin, "%s\n;", hook[i].text);
    return shim_link(scope->unit, finish(&body));
}

void *shim_formula(const Scope *scope, const Phrase *expression)
{
    struct body body = {scope, g_string_new("long double LATPUT_NAME(const void *latput_row) {")};

    declare_names(&body, expression->text, NULL);
    diagnostics_append(body.text, expression->origin, "return (long double)(%s);",
                       expression->text);
    return shim_link(scope->unit, finish(&body));
}

/* One number fills every lane. */
static const char *vector_initializer(const struct latput_type *type, const char *declared,
                                      const char *text)
{
    const struct latput_type lane = latput_scalar_type(type->fields->kind, type->fields->size);
    const char *is_vector =
        text_format("__builtin_types_compatible_p(__typeof__(%s), %s)", text, declared);

    return text_format(
        "__builtin_choose_expr(%s, %s, (%s)__builtin_choose_expr(%s, 0, %s) - (%s){0})", is_vector,
        text, shim_type_name(&lane, NULL), is_vector, text, declared);
}

const char *shim_expression(const Scope *scope, const Spec *spec,
                            const struct latput_member *target, const char *declared)
{
    struct body body = {scope, g_string_new("void LATPUT_NAME(void *latput_row) {")};
    const char *text = spec->values[0];

    declare_names(&body, text, spec->name);
    const char *type =
        declared ? shim_type_name(target->type, declared) : variable_type(&body, target);
    if (!declared && !latput_is_floating(target->type->fields))
        diagnostics_append(
            body.text, spec->origin,
            "_Static_assert(__builtin_classify_type(%s) != __builtin_classify_type(0.0), "
            "\"a variable is a real number only if its value has a decimal point: multiply by 1.0, "
            "or cast it\");",
            text);
    if (target->type->form == LATPUT_LANES && *text != '{')
        text = vector_initializer(target->type, declared, text);
    diagnostics_append(body.text, spec->origin, "%s latput_value = %s;", type, text);
    g_string_append_printf(body.text,
                           "\n__builtin_memcpy((char *)latput_row + %zu, (const void "
                           "*)&latput_value, sizeof latput_value);",
                           target->offset);
    scope->unit->may_link_shim = TRUE;
    return finish(&body);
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
