#include "report/node.h"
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

void write_json(GString *out, const json_t *document)
{
    g_autoptr(json_t) rounded = json_deep_copy(document);
    round_measurements(rounded);
    json_dump_callback(rounded, append_piece, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    g_string_append_c(out, '\n');
}

void write_json_texts(GString *out, const GPtrArray *texts)
{
    if (texts->len == 1) {
        g_string_append(out, texts->pdata[0]);
        return;
    }
    g_string_append_printf(out, "{\"format\": %d, \"documents\": [\n", RESULT_FORMAT);
    for (guint i = 0; i < texts->len; i++)
        g_string_append(g_string_append(out, texts->pdata[i]), i + 1 < texts->len ? ",\n" : "]}\n");
}
