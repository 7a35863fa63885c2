#include "workload/prototype.h"

#include "base/text.h"

static const char *const qualifiers[] = {"const",        "volatile", "restrict", "__restrict",
                                         "__restrict__", "extern",   "static",   "inline",
                                         "register",     NULL};
static const char *const tags[] = {"struct", "union", "enum", NULL};
static const char *const type_words[] = {
    "void",     "char",  "short",    "int",     "long",     "float",     "double",      "signed",
    "unsigned", "_Bool", "_Complex", "complex", "__int128", "_Float128", "__complex__", NULL};

Prototype *prototype_new(const char *name, Origin origin)
{
    Prototype *prototype = g_new(Prototype, 1);
    *prototype = (Prototype){text_intern(name), .origin = origin,
                             .parameters = g_ptr_array_new_with_free_func(g_free)};
    return prototype;
}

void prototype_free(Prototype *prototype)
{
    g_ptr_array_unref(prototype->parameters);
    g_free(prototype);
}

static const char *without_words(const char *text, const char *const *words)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    while (*text) {
        size_t length = MAX(syntax_identifier_length(text), 1);
        g_autofree char *word = g_strndup(text, length);
        if (!g_strv_contains(words, word))
            g_string_append(kept, word);
        text += length;
    }
    return syntax_trimmed(kept->str, kept->str + kept->len);
}

/* Where the name is in a DECLARATION without brackets, or its end if it has only a type. */
static const char *find_name(const char *declaration)
{
    gboolean typed = FALSE, tagged = FALSE;
    const char *c = declaration;

    for (size_t length; *c; c += MAX(length, 1)) {
        if (*c == '{' && syntax_find(c + 1, "}")) {
            length = syntax_find(c + 1, "}") - c;
            typed = TRUE;
            tagged = FALSE;
            continue;
        }
        length = syntax_identifier_length(c);
        g_autofree char *word = g_strndup(c, length);
        if (length == 0 || g_strv_contains(qualifiers, word))
            continue;
        if (typed && !tagged && !g_strv_contains(type_words, word) && c[length] == '\0')
            return c;
        tagged = g_strv_contains(tags, word);
        typed = TRUE;
    }
    return c;
}

/* TYPE NAME, TYPE NAME[N], or TYPE (*NAME)(...) */
static void cut_declaration(Parameter *parameter, const char *text, guint number)
{
    const char *bracket = syntax_find(text, "[(");
    const char *inner = *bracket == '(' && bracket[1 + strspn(bracket + 1, " ")] == '*'
                            ? syntax_find(bracket + 1, ")")
                            : NULL;
    const char *end = inner ? inner : *bracket == '[' ? bracket : text + strlen(text);
    const char *head = syntax_trimmed(text, end);
    const char *name = find_name(head);
    const char *type =
        without_words(syntax_trimmed(head, name), (const char *[]){"register", NULL});
    const char *dimensions = *end == '[' ? syntax_find(end + 1, "]") + 1 : NULL;

    /* All before the length is static, a qualifier, or a macro for one. */
    if (dimensions)
        parameter->array_length = text_capture("^\\[(?:\\s*(?!sizeof\\b|_Alignof\\b)[A-Za-z_]\\w*"
                                               "\\s+(?=[\\w(]))*+\\s*(?!\\*|(?:const|\\w*"
                                               "restrict\\w*)\\s*\\]$)(.*\\S)\\s*\\]$",
                                               syntax_trimmed(end, dimensions));
    parameter->name = *name ? text_intern(name) : text_format("arg%u", number);
    parameter->before = text_format("%s%s", type, !dimensions ? " " : *dimensions ? " (*" : " *");
    parameter->after =
        text_format("%s%s", dimensions && *dimensions ? ")" : "", dimensions ? dimensions : end);
}

gboolean prototype_add(Prototype *prototype, const char *text, GError **error)
{
    guint count = prototype->parameters->len;
    gboolean is_output = text[0] == '<' && g_str_has_suffix(text, ">");
    const char *bare = syntax_trimmed(text + is_output, text + strlen(text) - is_output);

    if (g_str_equal(text, "...") && count > 0 && !prototype->has_ellipsis)
        return prototype->has_ellipsis = TRUE;
    if (syntax_identifier_length(bare) == 0 || !syntax_find(bare, ""))
        return origin_error(prototype->origin, error, "parameter %u, '%s', is not a C type",
                            count + 1, text);
    if (count == LATPUT_MAX_ARGUMENTS)
        return origin_error(prototype->origin, error, "more parameters than the limit of %d",
                            LATPUT_MAX_ARGUMENTS);

    Parameter *parameter = g_new0(Parameter, 1);
    parameter->is_output = is_output;
    parameter->is_variadic = prototype->has_ellipsis;
    cut_declaration(parameter, bare, count + 1);
    g_ptr_array_add(prototype->parameters, parameter);
    if (prototype_find(prototype, parameter->name) != (int)count)
        return origin_error(prototype->origin, error, "two parameters are named '%s'",
                            parameter->name);
    return TRUE;
}

void prototype_set_result(Prototype *prototype, const char *type)
{
    prototype->result = without_words(type, (const char *[]){"extern", "static", "inline", NULL});
    if (!*prototype->result || g_str_equal(prototype->result, "void"))
        prototype->result = NULL;
}

/* The bracket that opens the parameters: the first that is not an attribute's. */
static const char *find_parameters(const char *text)
{
    const char *open = syntax_find(text, "(");
    while (open && *open && open[1] == '(' && syntax_find(open + 1, ")"))
        open = syntax_find(syntax_find(open + 1, ")") + 1, "(");
    return open && *open ? open : NULL;
}

Prototype *prototype_parse(const char *text, Origin origin, GError **error)
{
    const char *open = syntax_find(text, "") ? find_parameters(text) : NULL;
    const char *head = open ? syntax_trimmed(text, open) : "";
    const char *name = find_name(head);

    if (!open || !*name) {
        origin_error(origin, error, "%s; a prototype looks like 'double f(double x)'",
                     !syntax_find(text, "") ? "its brackets do not match"
                     : open                 ? "a result type and a name must come first"
                                            : "it has no parameter list");
        return NULL;
    }
    const char *close = syntax_find(open + 1, ")"), *rest = close + 1 + strspn(close + 1, " \t\n;");
    if (*rest && !g_str_has_prefix(rest, "__")) {
        origin_error(origin, error, "unexpected '%s' after the parameters", rest);
        return NULL;
    }
    g_autoptr(Prototype) prototype = prototype_new(name, origin);
    const char *list = syntax_trimmed(open + 1, close);
    g_auto(GStrv) parameters = syntax_split(g_str_equal(list, "void") ? "" : list, ',');

    prototype_set_result(prototype, syntax_trimmed(head, name));
    for (char **parameter = parameters; *parameter; parameter++)
        if (!prototype_add(prototype, *parameter, error))
            return NULL;
    return g_steal_pointer(&prototype);
}

int prototype_find(const Prototype *prototype, const char *name)
{
    for (guint i = 0; i < prototype->parameters->len; i++)
        if (g_str_equal(prototype_parameter(prototype, i)->name, name))
            return (int)i;
    return -1;
}
