#include "build/crash.h"

#include "base/text.h"
#include "build/code_place.h"
#include "build/disassembler.h"

/* As latput_crash_describe words it: "0x401234" or "libc.so.6+0x1234". */
#define RUNNERS_PLACE "(?:.{1,40}?\\+)??0x[0-9a-f]+"

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, text_to_json(text));
}

static gboolean is_wild_jump(const json_t *crash)
{
    return g_strcmp0(text_of(crash, "cause"), "wild-jump") == 0;
}

static void add_instruction(json_t *crash)
{
    const char *hex = text_of(crash, "bytes");
    guint8 code[16];
    size_t size = 0;

    for (; hex && hex[0] && hex[1] && size < sizeof code; hex += 2)
        code[size++] = 16 * g_ascii_xdigit_value(hex[0]) + g_ascii_xdigit_value(hex[1]);
    set_text(crash, "instruction", size ? disassemble(code, size) : NULL);
}

static const char *from_current_folder(const char *path)
{
    g_autofree char *current = g_get_current_dir();
    const char *prefix = text_format("%s/", current);

    return g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path;
}

static void add_place(json_t *crash, const char *folder)
{
    const char *object = text_of(crash, "object"), *digits = text_of(crash, "offset");

    if (!object || !digits)
        return;
    guint64 offset = g_ascii_strtoull(digits, NULL, 16);
    /* A return address lies just after its call. */
    CodePlace place = code_place_find(object, offset - is_wild_jump(crash));
    if (place.symbol) {
        const char *own_name = text_capture("^latput_user_\\d+_(.+)", place.symbol);
        set_text(crash, "symbol",
                 text_format("%s+0x%" G_GINT64_MODIFIER "x", own_name ? own_name : place.symbol,
                             offset - place.symbol_start));
    }
    if (place.source && !g_str_has_prefix(place.source, folder))
        set_text(crash, "source",
                 text_format("%s:%d", from_current_folder(place.source), place.line));
}

/* What the temporary folder has of the user's libraries are links. */
static void hide_temporary_object(json_t *crash, const char *folder)
{
    const char *object = text_of(crash, "object");

    if (!object || !g_str_has_prefix(object, folder))
        return;
    g_autofree char *real =
        g_file_test(object, G_FILE_TEST_IS_SYMLINK) ? realpath(object, NULL) : NULL;
    json_object_del(crash, "object");
    set_text(crash, "object", real);
}

/* As in "f+0x12 (f.c:7)". NULL where the runner's words will do. */
static const char *describe_place(const json_t *crash)
{
    const char *symbol = text_of(crash, "symbol"), *source = text_of(crash, "source");
    const char *file = source ? source : text_of(crash, "object");

    if (!symbol)
        return file ? NULL : text_of(crash, "offset");
    g_autofree char *name = file ? g_path_get_basename(file) : NULL;
    return name ? text_format("%s (%s)", symbol, name) : symbol;
}

/* Code that latput wraps around the user's has no name that they would know. Its call shows as the
 * caller when a function ends in a wild jump. */
static gboolean is_wrapper(const json_t *crash)
{
    const char *symbol = text_of(crash, "symbol");

    if (!symbol)
        return is_wild_jump(crash) && !text_of(crash, "object");
    return text_capture("^latput_(snippet_|insn_|shim_|arch_guard\\+)", symbol) != NULL;
}

/* Replaces the first group of PATTERN's first match in the error, if there is a TEXT. */
static void reword(json_t *result, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *error = text_of(result, "error");
    int start, end;

    if (text && error && g_regex_match(regex, error, 0, &match) &&
        g_match_info_fetch_pos(match, 1, &start, &end))
        set_text(result, "error", text_format("%.*s%s%s", start, error, text, error + end));
}

static void explain(json_t *result, json_t *crash, const char *folder)
{
    add_instruction(crash);
    add_place(crash, folder);
    hide_temporary_object(crash, folder);
    reword(result, ", in `([^`]*)` at ", text_of(crash, "instruction"));
    if (is_wrapper(crash))
        reword(result, "((?:(?<=`) at|, called from) " RUNNERS_PLACE ")", "");
    else
        reword(result, "(?:` at|, in code at|, called from) (" RUNNERS_PLACE ")",
               describe_place(crash));
}

void crash_explain_all(json_t *document, const char *folder)
{
    json_t *results = json_object_get(document, "results");

    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i), *crash = json_object_get(result, "crash");
        if (crash)
            explain(result, crash, folder);
    }
}
