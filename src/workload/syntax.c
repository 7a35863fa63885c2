#include "workload/syntax.h"

#include "base/error.h"
#include "base/text.h"

Origin origin_new(const char *file, guint line)
{
    return (Origin){text_intern(file), line};
}

Origin origin_of_option(const char *option, const char *value)
{
    return (Origin){text_format("%s '%.80s'", option, value)};
}

gboolean origin_error(Origin origin, GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *cause = g_strdup_vprintf(format, values);
    va_end(values);
    if (origin.line == 0)
        return bad_input(error, "%s: %s", origin.file, cause);
    return bad_input(error, "%s:%u: %s", origin.file, origin.line, cause);
}

/* From an opening quote to its closing one. */
static const char *skip_quoted(const char *text)
{
    for (const char quote = *text++; *text != quote; text++)
        if (*text == '\0' || (*text == '\\' && *++text == '\0'))
            return NULL;
    return text;
}

const char *syntax_find(const char *text, const char *characters)
{
    static const char opening[] = "([{", closing[] = ")]}";
    char awaited[64];
    size_t depth = 0;

    for (; *text; text++) {
        if (g_ascii_isalnum(*text))
            continue;
        if (depth == 0 && strchr(characters, *text))
            return text;
        if (*text == '"' || *text == '\'') {
            if (!(text = skip_quoted(text)))
                return NULL;
        } else if (strchr(opening, *text)) {
            if (depth == sizeof awaited)
                return NULL;
            awaited[depth++] = closing[strchr(opening, *text) - opening];
        } else if (strchr(closing, *text) && (depth == 0 || awaited[--depth] != *text)) {
            return NULL;
        }
    }
    return depth == 0 ? text : NULL;
}

gboolean syntax_is_cell_error(const char *text)
{
    size_t length = *text == '#' ? 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return g_str_has_prefix(text, "#N/A") ||
           (length > 3 && text[length] && strchr("!?", text[length]));
}

const char *syntax_trimmed(const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, end - start);
    return text_intern(g_strstrip(text));
}

char **syntax_split(const char *text, char separator)
{
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();

    for (gboolean more = text[strspn(text, " \t\n")] != '\0'; more; text++) {
        const char *end = syntax_find(text, (char[]){separator, '\0'});
        if (!end)
            return NULL;
        g_strv_builder_add(pieces, syntax_trimmed(text, end));
        more = *end != '\0';
        text = end;
    }
    return g_strv_builder_end(pieces);
}

static gboolean is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

size_t syntax_identifier_length(const char *text)
{
    size_t length = 0;
    while (!g_ascii_isdigit(*text) && is_word_character(text[length]))
        length++;
    return length;
}

gboolean syntax_is_identifier(const char *text)
{
    return *text && text[syntax_identifier_length(text)] == '\0';
}

/* Of a word or a number, a quoted literal, or else one character. */
static size_t token_length(const char *text)
{
    const char *quote_end = *text == '"' || *text == '\'' ? skip_quoted(text) : NULL;
    size_t length = 0;

    while (is_word_character(text[length]) || (text[length] == '.' && g_ascii_isdigit(*text)))
        length++;
    return quote_end ? (size_t)(quote_end + 1 - text) : MAX(length, 1);
}

static gboolean is_token(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static gboolean names(const char *text, const char *name, gboolean skips_sizeof)
{
    gboolean is_other_kind = FALSE, is_sized = FALSE;

    for (size_t length; text && *text; text += length) {
        const char *close = is_sized && *text == '(' ? syntax_find(text + 1, ")") : NULL;
        length = close && *close                ? (size_t)(close + 1 - text)
                 : g_str_has_prefix(text, "->") ? 2
                                                : token_length(text);
        if (g_ascii_isspace(*text) || (is_sized && *text == '*'))
            continue;
        if (!is_other_kind && !is_sized && is_token(text, length, name))
            return TRUE;
        is_other_kind = *text == '.' || is_token(text, length, "->") ||
                        is_token(text, length, "struct") || is_token(text, length, "union") ||
                        is_token(text, length, "enum");
        is_sized = skips_sizeof && is_token(text, length, "sizeof");
    }
    return FALSE;
}

gboolean syntax_mentions(const char *text, const char *name)
{
    return names(text, name, FALSE);
}

gboolean syntax_uses(const char *text, const char *name)
{
    return names(text, name, TRUE);
}

const char *syntax_expand_units(const char *text)
{
    static const char units[] = "KMG";
    g_autoptr(GString) expanded = g_string_new(NULL);

    for (size_t length; *text; text += length) {
        const size_t digits = strspn(text, "0123456789");
        length = token_length(text);
        const char *unit = digits > 0 && digits < 10 && digits + 1 == length
                               ? strchr(units, g_ascii_toupper(text[digits]))
                               : NULL;
        if (unit)
            g_string_append_printf(expanded, "%" G_GUINT64_FORMAT,
                                   g_ascii_strtoull(text, NULL, 10) << 10 * (unit - units + 1));
        else
            g_string_append_len(expanded, text, (gssize)length);
    }
    return text_intern(expanded->str);
}
