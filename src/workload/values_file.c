#include "workload/values_file.h"

#include "workload/syntax.h"

#include <math.h>

#define SEPARATORS " \t,;\"'"

/* NULL unless WORD is a number. */
static char *as_constant(char *word)
{
    char *digits = word + strspn(word, "+-"), *end;
    gboolean is_negative = *word == '-';
    double number = g_ascii_strtod(word, &end);

    if (end == word ||
        (*end && (!g_ascii_isdigit(end[-1]) || strspn(end, "fFlLuU") != strlen(end))))
        return NULL;
    if (g_ascii_isalpha(*digits))
        return &(isnan(number) ? "-__builtin_nan(\"\")" : "-__builtin_inf()")[!is_negative];
    /* A list of numbers does not mean 010 as octal. */
    while (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        digits++;
    if (is_negative)
        *--digits = '-';
    return digits;
}

/* A title or a column's name. A spoilt first value, such as "n/a" or "about 1.5", is neither. */
static gboolean is_heading(const char *line)
{
    return g_regex_match_simple(
        "^[\\s\"']*(?!(nan|inf|infinity|n/?a|null)\\W*$)\\p{L}(?!.*\\d\\.\\d+\\W*$)", line,
        G_REGEX_CASELESS, 0);
}

struct reader {
    GPtrArray *values;
    Origin origin;
    Origin crowded; /* the first line with several values */
    guint lines;    /* with values */
};

static gboolean read_line(struct reader *reader, char *line, GError **error)
{
    guint before = reader->values->len;
    char *rest;

    if (syntax_is_cell_error(line + strcspn(line, "#")))
        return origin_error(reader->origin, error, "'%.40s' is not a number", line);
    line[strcspn(line, "#")] = '\0';
    if (before == 0 && is_heading(line))
        return TRUE;
    for (char *word = strtok_r(line, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        char *constant = as_constant(word);
        if (!constant)
            return origin_error(reader->origin, error, "'%.40s' is not a number", word);
        g_ptr_array_add(reader->values, constant);
        if (reader->values->len > MAX_ROWS)
            return origin_error(reader->origin, error, "more values than the limit of %d",
                                MAX_ROWS);
    }
    reader->lines += reader->values->len > before;
    if (reader->values->len > before + 1 && !reader->crowded.file)
        reader->crowded = reader->origin;
    if (reader->lines > 1 && reader->crowded.file)
        return origin_error(reader->crowded, error,
                            "several values on one line; put one on each, with a decimal point and "
                            "no thousands separator");
    return TRUE;
}

char **values_file_parse(char *text, const char *path, guint *count, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    struct reader reader = {values, origin_new(path, 0), {0}, 0};

    for (char *line; (line = strsep(&text, "\n"));) {
        reader.origin.line++;
        if (!read_line(&reader, line, error))
            return NULL;
    }
    if (values->len == 0) {
        origin_error(origin_new(path, 0), error, "there is no number in it");
        return NULL;
    }
    *count = values->len;
    g_ptr_array_add(values, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&values), FALSE);
}

char **values_file_lines(char *text, const char *path, GArray **numbers, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    guint32 number = 1;

    *numbers = g_array_new(FALSE, FALSE, sizeof number);
    for (char *line; lines->len <= MAX_ROWS && (line = strsep(&text, "\n")); number++)
        if (*line) {
            g_ptr_array_add(lines, line);
            g_array_append_val(*numbers, number);
        }
    if (lines->len > MAX_ROWS)
        origin_error(origin_new(path, number - 1), error, "more lines than the limit of %d",
                     MAX_ROWS);
    else if (lines->len == 0)
        origin_error(origin_new(path, 0), error, "there is no line in it");
    if (lines->len == 0 || lines->len > MAX_ROWS)
        return NULL;
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&lines), FALSE);
}
