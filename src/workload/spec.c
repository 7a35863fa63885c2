#include "workload/spec.h"

#include "base/text.h"
#include "workload/values_file.h"

const char *const shape_names[] = {"size", "align",  "offset", "pad",    "before",
                                   "room", "stride", "border", "height", NULL};

static const char *const generators[] = {"choice", "file",   "uniform", "loguniform", "bits",
                                         "once",   "buffer", "string",  "state",      "out",
                                         "plane",  "lines",  NULL};

static Spec *spec_new(const char *name, Origin origin)
{
    Spec *spec = g_rc_box_new0(Spec);
    *spec = (Spec){.name = name, .origin = origin};
    return spec;
}

static void spec_clear(gpointer any)
{
    Spec *spec = any;
    if (spec->file_text)
        g_free(spec->values);
    else
        g_strfreev(spec->values);
    g_free(spec->file_text);
    g_clear_pointer(&spec->lines, g_array_unref);
    g_clear_pointer(&spec->fill, spec_unref);
}

void spec_unref(gpointer spec)
{
    g_rc_box_release_full(spec, spec_clear);
}

gboolean spec_is_buffer(const Spec *spec)
{
    return spec && spec->kind >= SPEC_BUFFER;
}

gboolean spec_is_listed(const Spec *spec)
{
    return spec->kind == SPEC_FILE || spec->kind == SPEC_LINES;
}

gboolean spec_names(const Spec *spec, const char *name,
                    gboolean (*test)(const char *, const char *))
{
    gboolean names = spec->fill && spec_names(spec->fill, name, test);

    for (int part = 0; part < LATPUT_SHAPE_PARTS; part++)
        names = names || test(spec->shape[part], name);
    for (guint i = 0; !spec_is_listed(spec) && i < spec->count; i++)
        names = names || test(spec->values[i], name);
    return names;
}

const char *spec_root(const Spec *spec)
{
    return syntax_trimmed(spec->name, spec_part(spec));
}

const char *spec_part(const Spec *spec)
{
    return spec->name + syntax_identifier_length(spec->name);
}

/* Returns the value of NAME=VALUE. Both are empty if TEXT is not like that. */
static const char *split_assignment(const char *text, const char **name)
{
    const char *equals = strchr(text, '=');

    *name = syntax_trimmed(text, equals ? equals : text);
    return equals ? syntax_trimmed(equals + 1, text + strlen(text)) : "";
}

static gboolean parse_value(Spec *spec, const char *text, const char *folder, GError **error);

static gboolean parse_fill(Spec *spec, const char *text, const char *folder, GError **error)
{
    g_clear_pointer(&spec->fill, spec_unref);
    if (g_ascii_strcasecmp(text, "random") == 0)
        return TRUE;
    if (g_regex_match_simple("^((buffer|string|state|plane|lines|once) *\\(|out$)", text,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return origin_error(spec->origin, error, "fill= takes values, not a buffer");
    spec->fill = spec_new(spec->name, spec->origin);
    return parse_value(spec->fill, g_ascii_strcasecmp(text, "zero") == 0 ? "0" : text, folder,
                       error);
}

static gboolean parse_role(Spec *spec, const char *text, GError **error)
{
    static const char *const names[] = {
        [LATPUT_IN] = "in", [LATPUT_OUT] = "out", [LATPUT_INOUT] = "inout"};

    spec->role = LATPUT_MAY_WRITE;
    if ((spec->is_scratch = g_ascii_strcasecmp(text, "scratch") == 0))
        return TRUE;
    for (spec->role = LATPUT_IN; spec->role <= LATPUT_INOUT; spec->role++)
        if (g_ascii_strcasecmp(text, names[spec->role]) == 0)
            return TRUE;
    return origin_error(spec->origin, error, "role= is in, out, inout or scratch, not '%s'", text);
}

static gboolean parse_option(Spec *spec, const char *option, const char *folder, GError **error)
{
    const char *typed_key, *value = split_assignment(option, &typed_key);
    g_autofree char *key = g_ascii_strdown(*value ? typed_key : "", -1);
    const char **place = g_str_equal(key, "type") ? &spec->type : NULL;

    if (g_str_equal(key, "fill"))
        return parse_fill(spec, value, folder, error);
    if (g_str_equal(key, "role"))
        return parse_role(spec, value, error);
    for (int i = LATPUT_ALIGN; i < (spec->kind == SPEC_PLANE ? LATPUT_HEIGHT : LATPUT_STRIDE); i++)
        place = g_str_equal(key, shape_names[i]) ? &spec->shape[i] : place;
    if (!place)
        return origin_error(
            spec->origin, error,
            "'%s' is none of align=, offset=, type=, fill=, role=, before=, room=%s and pad=",
            option, spec->kind == SPEC_PLANE ? ", stride=, border=" : "");
    *place = place == &spec->type ? value : syntax_expand_units(value);
    return TRUE;
}

static gboolean read_file(Spec *spec, const char *operand, const char *folder, GError **error)
{
    gboolean quoted =
        strlen(operand) > 1 && strchr("\"'", *operand) && operand[strlen(operand) - 1] == *operand;
    g_autofree char *name = g_strndup(operand + quoted, strlen(operand) - 2 * quoted);
    g_autofree char *path =
        folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL) : g_strdup(name);

    spec->path = text_intern(path);
    spec->file_text = text_read_file(path, error);
    if (spec->file_text && spec->kind == SPEC_LINES)
        spec->values = values_file_lines(spec->file_text, path, &spec->lines, error);
    else if (spec->file_text)
        spec->values = values_file_parse(spec->file_text, path, &spec->count, error);
    spec->count = spec->lines ? spec->lines->len : spec->count;
    return spec->values != NULL;
}

static gboolean is_option(const char *operand)
{
    return g_regex_match_simple("^\\w+ *=(?!=)", operand, G_REGEX_RAW, 0);
}

static gboolean parse_buffer(Spec *spec, const char *folder, GError **error)
{
    g_auto(GStrv) operands = g_steal_pointer(&spec->values);
    const gboolean is_plane = spec->kind == SPEC_PLANE;

    if (is_plane && (is_option(operands[0]) || !operands[1] || is_option(operands[1])))
        return origin_error(spec->origin, error,
                            "the width and the height come first, as in plane(16, 8, stride=64)");
    if (is_option(operands[0]))
        return origin_error(spec->origin, error,
                            "the size comes first, as in buffer(64, align=16)");
    if (spec->kind == SPEC_LINES && !read_file(spec, operands[0], folder, error))
        return FALSE;
    spec->shape[LATPUT_LENGTH] = spec->kind == SPEC_LINES ? NULL : syntax_expand_units(operands[0]);
    spec->shape[LATPUT_HEIGHT] = is_plane ? syntax_expand_units(operands[1]) : NULL;
    for (char **option = operands + 1 + is_plane; *option; option++)
        if (!parse_option(spec, *option, folder, error))
            return FALSE;
    return spec->kind != SPEC_LINES || !(spec->type || spec->fill) ||
           origin_error(spec->origin, error, "lines() takes no type= or fill=");
}

static gboolean parse_operands(Spec *spec, const char *list, const char *folder, GError **error)
{
    const char *generator = generators[spec->kind - SPEC_CHOICE];

    if (spec->kind == SPEC_FILE)
        return read_file(spec, list, folder, error);
    spec->values = syntax_split(list, ',');
    if (!spec->values || !spec->values[0] || g_strv_contains((const char **)spec->values, ""))
        return origin_error(spec->origin, error, "a value is missing in %s", spec->text);
    if (spec_is_buffer(spec))
        return parse_buffer(spec, folder, error);
    for (; spec->values[spec->count]; spec->count++) {
        g_autofree char *typed = spec->values[spec->count];
        spec->values[spec->count] = g_strdup(syntax_expand_units(typed));
    }
    if (spec->kind == SPEC_ONCE)
        return spec->count == 1 || origin_error(spec->origin, error, "once takes one expression");
    if (spec->kind != SPEC_CHOICE && spec->count != 2)
        return origin_error(spec->origin, error, "%s takes two values, as in %s(1,10)", generator,
                            generator);
    return TRUE;
}

/* A slip in a generator's name would otherwise be a call of a function that nobody has. */
static gboolean parse_expression(Spec *spec, const char *text, const char *called, GError **error)
{
    g_autofree char *hint =
        called && strlen(called) > 4 ? text_suggest(called, generators) : g_strdup("");

    if (*hint)
        return origin_error(
            spec->origin, error,
            "no generator '%s'%s For a function of that name, put the call in parentheses", called,
            hint);
    if (*syntax_find(text, ",;") || strstr(text, "..") == text + strspn(text, "-0123456789"))
        return origin_error(spec->origin, error,
                            "'%s' is not one value; use choice(a,b), uniform(a,b) or --sweep",
                            text);
    spec->kind = SPEC_CHOICE;
    spec->values = g_strdupv((char *[]){(char *)syntax_expand_units(text), NULL});
    spec->count = 1;
    return TRUE;
}

/* A generator's name may also be that of an argument, as in out+8 or state->key. */
static gboolean parse_value(Spec *spec, const char *text, const char *folder, GError **error)
{
    size_t length = syntax_identifier_length(text);
    g_autofree char *word = g_ascii_strdown(text, (gssize)length);
    const char *rest = text + length + strspn(text + length, " \t");
    const char *close = *rest == '(' ? syntax_find(rest + 1, ")") : NULL;

    spec->text = text;
    spec->kind = SPEC_NONE;
    for (int i = 0; generators[i]; i++)
        spec->kind =
            g_str_equal(word, generators[i]) ? (enum spec_kind)(SPEC_CHOICE + i) : spec->kind;
    if ((spec->kind == SPEC_BITS || spec->kind == SPEC_OUTPUT) && (!*rest || *rest == '('))
        return *rest == '\0' || g_str_equal(rest, "()") ||
               origin_error(spec->origin, error, "%s takes no values", word);
    /* A path may hold a lone quote. */
    if (spec->kind != SPEC_NONE && *rest == '(' && g_str_has_suffix(rest, ")") &&
        (spec->kind == SPEC_FILE || !close || !*close || !close[1]))
        return parse_operands(spec, syntax_trimmed(rest + 1, rest + strlen(rest) - 1), folder,
                              error);
    if (!syntax_find(text, "") || (spec->kind != SPEC_NONE && g_ascii_isalnum(*rest)))
        return origin_error(spec->origin, error, "brackets or quotes are missing in %s", text);
    if (spec->kind != SPEC_NONE && close)
        return origin_error(
            spec->origin, error,
            "%s() cannot be part of an expression; give it to a variable, and use that", word);
    return parse_expression(spec, text, close ? word : NULL, error);
}

Spec *spec_parse(const char *assignment, Origin origin, const char *folder, GError **error)
{
    const char *name, *value = split_assignment(assignment, &name);
    g_autoptr(Spec) spec = spec_new(name, origin);

    if (!*value || !g_regex_match_simple("^[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*|\\[\\d+\\])*$", name,
                                         G_REGEX_RAW, 0)) {
        origin_error(origin, error, "expected NAME=VALUE, as in x=uniform(0,1)");
        return NULL;
    }
    return parse_value(spec, value, folder, error) ? g_steal_pointer(&spec) : NULL;
}

GPtrArray *specs_new(void)
{
    return g_ptr_array_new_with_free_func(spec_unref);
}

Spec *specs_find(const GPtrArray *specs, const char *name)
{
    for (guint i = 0; i < specs->len; i++)
        if (g_str_equal(((Spec *)specs->pdata[i])->name, name))
            return specs->pdata[i];
    return NULL;
}

void specs_put(GPtrArray *specs, Spec *spec)
{
    Spec *earlier = specs_find(specs, spec->name);
    g_ptr_array_add(specs, g_rc_box_acquire(spec));
    if (earlier)
        g_ptr_array_remove(specs, earlier);
}

void specs_append(GPtrArray *specs, const GPtrArray *more)
{
    for (guint i = 0; more && i < more->len; i++)
        g_ptr_array_add(specs, g_rc_box_acquire(more->pdata[i]));
}
