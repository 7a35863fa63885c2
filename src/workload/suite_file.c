#include "workload/suite_file.h"

#include "base/text.h"

enum { MAX_SECTIONS = 1000, MAX_SETTINGS = 1000 };

static void section_free(gpointer any)
{
    g_array_unref(((Section *)any)->settings);
    g_free(any);
}

const Section *sections_find(const GPtrArray *sections, const char *name)
{
    for (guint i = 0; sections && i < sections->len; i++)
        if (g_str_equal(((Section *)sections->pdata[i])->name, name))
            return sections->pdata[i];
    return NULL;
}

static gboolean add_section(GPtrArray *sections, const char *typed, GArray *common, Origin origin,
                            GError **error)
{
    const char *name = syntax_trimmed(typed, typed + strlen(typed));
    const Section *earlier = sections_find(sections, name);

    if (!*name)
        return origin_error(origin, error, "a benchmark needs a name");
    if (earlier)
        return origin_error(origin, error, "line %u has a benchmark '%s' already",
                            earlier->origin.line, name);
    if (sections->len == MAX_SECTIONS)
        return origin_error(origin, error, "more benchmarks than the limit of %d", MAX_SECTIONS);
    g_ptr_array_add(sections,
                    g_memdup2(&(Section){name, origin, g_array_copy(common)}, sizeof(Section)));
    return TRUE;
}

/* Without a comment after it, or quotes around all of it. */
static const char *bare_value(const char *value)
{
    const char *comment = syntax_find(value, "#");
    const char *bare =
        syntax_trimmed(value, comment && comment > value && g_ascii_isspace(comment[-1]) && *comment
                                  ? comment
                                  : value + strlen(value));
    const char *inner = text_capture("^(?|\"([^\"]*)\"|'([^']*)')$", bare);

    return inner ? inner : bare;
}

/* GLib gets each line on its own, since it tells no line numbers and keeps only a key's last value.
 */
static gboolean parse_line(GPtrArray *sections, GArray *common, const char *line, Origin origin,
                           GError **error)
{
    g_autoptr(GKeyFile) parsed = g_key_file_new();
    g_autofree char *text = g_strconcat(*line == '[' ? "" : "[line]\n", line, NULL);
    GArray *settings =
        sections->len ? ((Section *)sections->pdata[sections->len - 1])->settings : common;

    if (!g_key_file_load_from_data(parsed, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return origin_error(origin, error,
                            "'%.60s' is neither [NAME] nor KEY = VALUE; a comment starts with #",
                            line);
    g_autofree char *group = g_key_file_get_start_group(parsed);
    if (*line == '[')
        return add_section(sections, group, common, origin, error);
    g_auto(GStrv) keys = g_key_file_get_keys(parsed, group, NULL, NULL);
    if (!keys[0] || settings->len == MAX_SETTINGS)
        return origin_error(origin, error, "expected KEY = VALUE, and at most %d of them",
                            MAX_SETTINGS);
    g_autofree char *key = g_strdelimit(g_ascii_strdown(keys[0], -1), "_", '-');
    g_autofree char *value = g_key_file_get_value(parsed, group, keys[0], NULL);
    g_array_append_val(settings, ((Setting){text_intern(key), bare_value(value), origin}));
    return TRUE;
}

GPtrArray *suite_file_parse(const char *text, const char *file, GError **error)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(section_free);
    g_autoptr(GArray) common = g_array_new(FALSE, FALSE, sizeof(Setting));
    g_autoptr(GString) plain = g_string_new(text);

    g_string_replace(plain, "\u00a0", " ", 0);
    g_auto(GStrv) lines = g_strsplit(plain->str, "\n", -1);

    for (guint i = 0; lines[i]; i++)
        if (!strchr("#;", *g_strstrip(lines[i])) &&
            !parse_line(sections, common, lines[i], origin_new(file, i + 1), error))
            return NULL;
    if (sections->len > 0)
        return g_steal_pointer(&sections);
    origin_error(origin_new(file, 0), error,
                 "no benchmark; each starts with a line such as [name]");
    return NULL;
}
