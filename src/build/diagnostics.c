#include "build/diagnostics.h"

#include "base/text.h"

/* Stands for an option's line, which has no number. */
enum { NO_LINE = 99999999, MOST_ERRORS = 4 };

void diagnostics_append(GString *source, Origin origin, const char *format, ...)
{
    g_autofree char *file = g_strescape(origin.file, NULL);
    va_list values;

    g_string_append_printf(source, "\n#line %u \"%s\"\n", origin.line ? origin.line : NO_LINE,
                           file);
    va_start(values, format);
    g_string_append_vprintf(source, format, values);
    va_end(values);
}

GArray *diagnostics_undeclared(const char *output)
{
    g_autoptr(GRegex) shape = g_regex_new(
        ": (?:warning|error): (?|((?:implicit declaration of|implicitly declaring library|call to "
        "undeclared(?: library)?) function) '(\\w+)'|()'(\\w+)' undeclared|()(?:use of undeclared "
        "identifier|unknown type name) '(\\w+)')",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Undeclared));

    for (g_regex_match(shape, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *call = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
        Undeclared it = {text_intern(name), *call != '\0'};
        if (g_hash_table_add(seen, (char *)it.name))
            g_array_append_val(names, it);
    }
    return names;
}

/* "FILE:LINE", "FILE", or NULL for a place in our own text. */
static char *place_of(const GMatchInfo *match, const char *folder)
{
    g_autofree char *file = g_match_info_fetch(match, 1), *line = g_match_info_fetch(match, 2);

    if (g_str_equal(file, OUR_ORIGIN.file) || g_str_has_prefix(file, folder))
        return NULL;
    return g_ascii_strtoll(line, NULL, 10) >= NO_LINE ? g_strdup(file)
                                                      : g_strconcat(file, ":", line, NULL);
}

char *diagnostics_summarize(const char *output, const char *folder)
{
    g_autoptr(GRegex) shape =
        g_regex_new("^(\\S.*?):(\\d+):(?:\\d+:)? (?:fatal )?(error|note): (.*)$",
                    G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *unplaced = NULL, *last_place = NULL;
    GString *summary = g_string_new(NULL);
    guint errors = 0;

    /* An error inside one of our macros belongs to the line that a note says used it. Once the
     * user's line has an error, those in our text only follow from it. */
    for (g_regex_match(shape, output, 0, &match);
         g_match_info_matches(match) && errors < MOST_ERRORS; g_match_info_next(match, NULL)) {
        g_autofree char *kind = g_match_info_fetch(match, 3), *place = place_of(match, folder);
        if (g_ascii_tolower(*kind) == 'e' && (place || (!unplaced && errors == 0))) {
            g_free(unplaced);
            unplaced = g_match_info_fetch(match, 4);
        }
        if (!unplaced || !place)
            continue;
        if (g_strcmp0(place, last_place) != 0)
            g_string_append_printf(summary, "%s%s: %s", errors++ ? "\n" : "", place, unplaced);
        g_clear_pointer(&unplaced, g_free);
        g_free(last_place);
        last_place = g_steal_pointer(&place);
    }
    if (errors == 0)
        g_string_append_printf(summary, "%.2000s", unplaced ? unplaced : output);
    g_string_replace(summary, folder, "", 0);
    g_autofree char *text = g_string_free(summary, FALSE);
    g_autoptr(GRegex) our_typedef =
        g_regex_new("'latput_\\w+' [{(]aka ('[^']*')[})]", G_REGEX_RAW, 0, NULL);
    return g_regex_replace(our_typedef, text, -1, 0, "\\1", 0, NULL);
}
