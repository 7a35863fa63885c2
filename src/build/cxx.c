#include "build/cxx.h"

#include "base/text.h"
#include "build/system_libraries.h"

enum { NO_FIT = -1 };

struct overload {
    const char *symbol, *declaration;
    const char *parameters; /* from the opening parenthesis on */
    int fit;
};

static void add_candidates(GHashTable *symbols, const char *part, GHashTable *found)
{
    GHashTableIter all;
    const char *name;
    const Symbol *symbol;

    /* One with a dot is a part of a function, or an altered copy. */
    g_hash_table_iter_init(&all, symbols);
    while (g_hash_table_iter_next(&all, (gpointer *)&name, (gpointer *)&symbol))
        if (symbol->is_code && g_str_has_prefix(name, "_Z") && strstr(name, part) &&
            !strchr(name, '.'))
            g_hash_table_add(found, (char *)name);
}

static Step *demangle(Toolchain *tools, const GList *symbols, const char *option)
{
    Step *step = toolchain_step(tools, (char *[]){"c++filt", (char *)option, NULL}, NULL);

    for (; symbols; symbols = symbols->next)
        step_add(step, symbols->data, NULL);
    return step;
}

static const char *plain_spelling(const char *name)
{
    g_autoptr(GRegex) noise =
        g_regex_new("^::|\\(anonymous namespace\\)::|\\[abi:\\w+\\]|\\s", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(noise, name, -1, 0, "", 0, NULL);

    return text_intern(plain);
}

/* A template's name without its arguments stands for all its instances. */
static gboolean is_named(const char *demangled, const char *wanted)
{
    const char *own = plain_spelling(demangled);

    wanted = plain_spelling(wanted);
    return own == wanted || (g_str_has_prefix(own, wanted) &&
                             text_capture("^(<(?:[^<>]|(?1))*>)$", own + strlen(wanted)));
}

static gboolean find_overloads(const Code *code, const char *name, GArray *overloads,
                               GError **error)
{
    const char *wanted = code_symbol_of(name), *last = text_capture("(\\w+)(?:<.*>)?$", wanted);
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    const CodeFile *only = code_file_of(code, name);

    FOR_EACH_FILE (file, code)
        if (last && (!only || file == only)) {
            add_candidates(file->contents->symbols, text_format("%zu%s", strlen(last), last),
                           found);
            add_candidates(file->contents->locals, text_format("%zu%s", strlen(last), last), found);
        }
    g_autoptr(GList) symbols = g_list_sort(g_hash_table_get_keys(found), (GCompareFunc)g_strcmp0);
    if (!symbols)
        return TRUE;
    const Step *whole = demangle(code->tools, symbols, NULL),
               *bare = demangle(code->tools, symbols, "--no-params");
    if (!toolchain_run(code->tools, error) || !toolchain_check(code->tools, whole, error) ||
        !toolchain_check(code->tools, bare, error))
        return FALSE;
    g_auto(GStrv) declarations = g_strsplit(whole->output, "\n", -1),
                  names = g_strsplit(bare->output, "\n", -1);
    const GList *symbol = symbols;
    for (guint i = 0; symbol && declarations[i] && names[i]; symbol = symbol->next, i++) {
        const char *start = strstr(declarations[i], text_format("%s(", names[i]));
        if (start && is_named(names[i], wanted))
            g_array_append_val(overloads,
                               ((struct overload){symbol->data, text_intern(declarations[i]),
                                                  text_intern(start + strlen(names[i]))}));
    }
    return TRUE;
}

static GPtrArray *split_parameters(const char *text)
{
    GPtrArray *types = g_ptr_array_new();
    const char *start = ++text;

    for (int depth = 1; *text && depth > 0; text++) {
        depth += (strchr("(<[", *text) != NULL) - (strchr(")>]", *text) != NULL);
        if (depth > (*text == ','))
            continue;
        if (text > start && !g_str_has_prefix(syntax_trimmed(start, text), "..."))
            g_ptr_array_add(types, (char *)syntax_trimmed(start, text));
        start = text + 1;
    }
    return types;
}

/* C has only pointers for references, and void pointers or namesakes for classes. */
static int fit_of(const char *text, const Parameter *parameter)
{
    g_autofree char *as_c = g_strdelimit(g_strdup(text), "&", '*');
    const Type *given = &parameter->type;
    const char *lanes = text_capture("__vector\\((\\d+)\\)$", text);
    const gboolean is_pointer = g_str_has_suffix(as_c, "*") || strstr(as_c, "(*");
    const int is_spelt_alike = plain_spelling(as_c) == plain_spelling(parameter->before);
    Type own;

    if (is_pointer != latput_is_pointer(&given->layout) ||
        (lanes != NULL) != (given->layout.form == LATPUT_LANES))
        return NO_FIT;
    if (lanes)
        return g_ascii_strtoull(lanes, NULL, 10) == given->layout.field_count &&
                       text_capture("^(float|double)", text)
                   ? 2
                   : !latput_is_floating(given->layout.fields);
    if (!type_find_standard(as_c, &own))
        return !is_pointer && given->layout.form == LATPUT_SCALAR &&
                       (latput_is_floating(given->layout.fields) || strchr(text, '<'))
                   ? NO_FIT
                   : is_spelt_alike;
    if (!is_pointer)
        return type_equal(&own.layout, &given->layout) ? 4 + is_spelt_alike : NO_FIT;
    if (own.pointee_bytes && given->pointee_bytes && !type_equal(&own.element, &given->element) &&
        own.pointee_bytes + given->pointee_bytes > 2)
        return NO_FIT;
    return 2 * (own.pointee_bytes == given->pointee_bytes) +
           (own.points_to_const == given->points_to_const) + is_spelt_alike;
}

/* A member function takes its object first. Its name does not show that, so the prototype must. */
static int judge(const struct overload *overload, const Prototype *prototype)
{
    g_autoptr(GPtrArray) types = split_parameters(overload->parameters);
    guint fixed = 0;

    while (fixed < prototype->parameters->len &&
           !prototype_parameter(prototype, fixed)->is_variadic)
        fixed++;
    const guint first = fixed > 0 && g_str_equal(prototype_parameter(prototype, 0)->name, "this");
    int total = first + types->len != fixed ? NO_FIT : 0;
    for (guint i = 0; total != NO_FIT && i < types->len; i++) {
        int fit = fit_of(types->pdata[i], prototype_parameter(prototype, first + i));
        total = fit == NO_FIT ? NO_FIT : total + fit;
    }
    return total;
}

static gboolean refuse(const char *name, const GArray *overloads, int best, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    if (overloads->len == 0)
        return bad_input(
            error,
            "no C++ function '%s' in your code. One that is inline, static or a template has code "
            "only where it is used and not inlined: instantiate it, or call it from another",
            name);
    for (guint i = 0; i < overloads->len; i++) {
        const struct overload *overload = &g_array_index(overloads, struct overload, i);
        if (overload->fit == best)
            g_string_append_printf(list, "\n  %s    -f %s", overload->declaration,
                                   overload->symbol);
    }
    return bad_input(error, "the prototype fits %s '%s':%.2000s",
                     best == NO_FIT ? "no" : "more than one", name, list->str);
}

gboolean cxx_resolve(const Code *code, const Prototype *prototype, const char **name,
                     GError **error)
{
    g_autoptr(GArray) overloads = g_array_new(FALSE, FALSE, sizeof(struct overload));
    const char *wanted = code_symbol_of(*name), *path = code_path_of(*name);
    const struct overload *best = NULL;
    CodeFile *home = NULL;
    guint ties = 0;

    if (!code_find_global(code, *name, &home, error) ||
        (!home && !find_overloads(code, *name, overloads, error)))
        return FALSE;
    for (guint i = 0; i < overloads->len; i++) {
        struct overload *overload = &g_array_index(overloads, struct overload, i);
        overload->fit = judge(overload, prototype);
        ties = !best || overload->fit > best->fit ? 0 : ties + (overload->fit == best->fit);
        best = !best || overload->fit > best->fit ? overload : best;
    }
    if (syntax_is_identifier(wanted) &&
        (!best || (best->fit == NO_FIT && !path && system_defines(wanted))))
        return TRUE;
    if (!best || best->fit == NO_FIT || ties > 0)
        return refuse(*name, overloads, best ? best->fit : NO_FIT, error);
    *name = path ? text_format("%s:%s", path, best->symbol) : best->symbol;
    return TRUE;
}

const char *cxx_runtime_of(const CodeFile *file)
{
    const char *library = NULL;

    for (const char **name = file->contents->used; *name && file->kind != CODE_SHARED; name++) {
        if (g_str_has_prefix(*name, "_Z") && strstr(*name, "St3__1"))
            return "-lc++";
        if ((g_str_has_prefix(*name, "_Z") && !system_is_vector_name(*name)) ||
            g_str_has_prefix(*name, "__gxx_") ||
            (g_str_has_prefix(*name, "__cxa_") && !system_defines(*name)) ||
            g_str_equal(*name, "__dynamic_cast"))
            library = "-lstdc++";
    }
    return library;
}
