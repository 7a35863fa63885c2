#include "base/text.h"

#include "base/error.h"
#include "base/outputs.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static GString *read_bytes(const char *path, GError **error)
{
    const off_t limit = (off_t)TEXT_FILE_LIMIT_MIB << 20;
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status = {0};
    char block[1 << 16];
    size_t length;

    if (file && fstat(fileno(file), &status) == 0)
        while (MAX(status.st_size, (off_t)bytes->len) <= limit &&
               (length = fread(block, 1, sizeof block, file)) > 0)
            g_string_append_len(bytes, block, (gssize)length);
    if (!file || ferror(file))
        bad_input(error, "%s: %s", path, g_strerror(errno));
    else if (MAX(status.st_size, (off_t)bytes->len) > limit)
        bad_input(error, "%s: larger than the limit of %d MiB", path, TEXT_FILE_LIMIT_MIB);
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

static char *with_plain_line_ends(char *text)
{
    char *end = text;
    for (const char *c = g_str_has_prefix(text, "\uFEFF") ? text + 3 : text; *c; c++)
        if (c[0] != '\r' || c[1] != '\n')
            *end++ = *c == '\r' ? '\n' : *c;
    *end = '\0';
    return text;
}

char *text_read_file(const char *path, GError **error)
{
    g_autoptr(GString) bytes = outputs_check_input(path, error) ? read_bytes(path, error) : NULL;
    if (!bytes)
        return NULL;
    if (memchr(bytes->str, '\0', bytes->len)) {
        bad_input(error, "%s: not UTF-8 text (it is binary, or was saved as UTF-16)", path);
        return NULL;
    }
    if (g_utf8_validate_len(bytes->str, bytes->len, NULL))
        return with_plain_line_ends(g_string_free(g_steal_pointer(&bytes), FALSE));
    return with_plain_line_ends(g_utf8_make_valid(bytes->str, (gssize)bytes->len));
}

/* g_intern_string leaks its tables on purpose, which a leak checker reports. */
const char *text_intern(const char *text)
{
    static GStringChunk *texts;
    texts = texts ? texts : g_string_chunk_new(4096);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

const char *text_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    return text_intern(text);
}

const char *text_absolute_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return text_intern(absolute);
}

const char *text_capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *group =
        regex && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return text_intern(group);
}

json_t *text_to_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

gboolean text_to_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && end[strspn(end, " \t")] == '\0' && isfinite(*number);
}

gboolean text_to_fraction(const char *option, const char *text, double *fraction, GError **error)
{
    g_autofree char *digits = g_strndup(text, strcspn(text, "%"));
    if (strcmp(text + strlen(digits), "%") != 0 || !text_to_number(digits, fraction) ||
        *fraction < 0)
        return bad_input(error, "%s takes a percentage such as 1%% or 0.5%%, not '%s'", option,
                         text);
    *fraction /= 100;
    return TRUE;
}

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *text_suggest(const char *text, const char *const *names)
{
    enum { MOST = 3 };
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    size_t farthest = MIN(1 + strlen(text) / 4, 4);

    for (size_t distance = 0; distance <= farthest && near->len == 0; distance++)
        for (const char *const *name = names; *name && near->len < MOST; name++)
            if (edit_distance(text, *name) == distance ||
                (distance == farthest && strlen(text) > 3 && strcasestr(*name, text)))
                g_ptr_array_add(near, (gpointer)*name);
    if (near->len == 0)
        return g_strdup("");
    g_ptr_array_add(near, NULL);
    g_autofree char *list = g_strjoinv(" or ", (char **)near->pdata);
    return g_strdup_printf("; did you mean %s?", list);
}
