
#include "report/writers.h"

static void round_measurements(json_t *json)
{
    const char *key;
    size_t index;
    json_t *member;

    if (json_is_real(json)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.7g", json_real_value(json));
        json_real_set(json, g_ascii_strtod(digits, NULL));
    }
    json_array_foreach (json, index, member)
        round_measurements(member);
    json_object_foreach (json, key, member)
        if (!g_str_equal(key, "parameters") && !g_str_equal(key, "settings"))
            round_measurements(member);
}

static int append_piece(const char *piece, size_t length, void *out)
{
    g_string_append_len(out, piece, (gssize)length);
    return 0;
}

void write_json(GString *out, json_t *document)
{
    round_measurements(document);
    json_dump_callback(document, append_piece, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    g_string_append_c(out, '\n');
}

void write_json_texts(GString *out, GPtrArray *texts)
{
    bool is_collection = texts->len > 1;
    if (is_collection)
        g_string_append_printf(out, "{\"format\": %d, \"documents\": [\n", RESULT_FORMAT);
    while (texts->len > 0) {
        g_string_append(out, texts->pdata[0]);
        g_ptr_array_remove_index(texts, 0);
        if (is_collection)
            g_string_append(out, texts->len > 0 ? ",\n" : "]}\n");
    }
}
