#include "harness/quote.h"

void quote_c_string(GString *source, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(source, "\"%s\"", escaped);
}

void quote_json_members(GString *source, const json_t *object)
{
    g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(15));
    quote_c_string(source, text ? text : "");
}

json_t *quote_json_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
