#include "cli/repeat.h"

#include "base/text.h"

static void append_word(GString *command, const char *word)
{
    g_autofree char *quoted = g_regex_match_simple("^[\\w./:=+,%@-]+$", word, G_REGEX_RAW, 0)
                                  ? g_strdup(word)
                                  : g_shell_quote(word);

    g_string_append_printf(command, " %s", quoted);
}

static gboolean is_pinned(const json_t *pins, const char *assignment)
{
    for (size_t i = 0; i < json_array_size(pins); i++)
        if (strncmp(json_string_value(json_array_get(pins, i)), assignment,
                    strcspn(assignment, "=") + 1) == 0)
            return TRUE;
    return FALSE;
}

/* How many of WORDS, from the first on, the new command does without. */
static int dropped_words(char *const *words, const json_t *pins)
{
    if (g_regex_match_simple("^(-o|--(output|format|sweep|variant))$", *words, G_REGEX_RAW, 0) ||
        (g_str_equal(*words, "--arg") && words[1] && is_pinned(pins, words[1])))
        return words[1] ? 2 : 1;
    return g_regex_match_simple("^(-o.|--(output|format|sweep|variant)=)", *words, G_REGEX_RAW,
                                0) ||
           (g_str_equal(*words, "--exhaustive") && json_array_size(pins) > 0);
}

static void append_pins(GString *command, json_t *result, const json_t *pins)
{
    const char *variant = json_string_value(json_object_get(result, "variant")), *name;
    json_t *value;

    if (variant && *variant)
        append_word(g_string_append(command, " --variant"), variant);
    json_object_foreach (json_object_get(result, "parameters"), name, value) {
        const char *point = text_format(
            "%s=%s", name,
            json_string_value(json_object_get(json_object_get(result, "inputs"), name)));
        if (!is_pinned(pins, point))
            append_word(g_string_append(command, " --arg"), point);
    }
    for (size_t i = 0; i < json_array_size(pins); i++)
        append_word(g_string_append(command, " --arg"), json_string_value(json_array_get(pins, i)));
}

static json_t *command_for(json_t *result, const json_t *pins, char *const *words)
{
    g_autoptr(GString) command = g_string_new("latput");

    for (int dropped; *words && !g_str_equal(*words, "--"); words += MAX(dropped, 1))
        if (!(dropped = dropped_words(words, pins)))
            append_word(command, *words);
    append_pins(command, result, pins);
    for (; *words; words++)
        append_word(command, *words);
    return text_to_json(command->str);
}

void repeat_add_commands(json_t *document, char *const *words)
{
    json_t *results = json_object_get(document, "results");

    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i), *failure = json_object_get(result, "failure");
        const char *advice = json_string_value(json_object_get(failure, "advice"));

        if (advice)
            json_object_set_new(
                result, "error",
                text_to_json(text_format(
                    "%s; %s", json_string_value(json_object_get(result, "error")), advice)));
        if (failure && words)
            json_object_set_new(failure, "command",
                                command_for(result, json_object_get(failure, "arguments"), words));
    }
}
