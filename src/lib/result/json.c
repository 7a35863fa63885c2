#include "lib/result/json.h"

#include <math.h>

/* The length of the UTF-8 character at TEXT, or 0 if there is none: text may have been cut short,
 * or come from the code under test. */
static size_t character_length(const unsigned char *text)
{
    size_t length = *text < 0x80   ? 1
                    : *text < 0xc2 ? 0
                    : *text < 0xe0 ? 2
                    : *text < 0xf0 ? 3
                    : *text < 0xf5 ? 4
                                   : 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    unsigned lead = length > 2 ? text[0] << 8 | text[1] : 0;
    bool forbidden = (lead >= 0xe080 && lead < 0xe0a0) || (lead >= 0xeda0 && lead <= 0xedbf) ||
                     (lead >= 0xf080 && lead < 0xf090) || lead >= 0xf490;
    return forbidden ? 0 : length;
}

static void quote(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t length = character_length(c);
        if (length == 0 || *c < ' ' || *c == '"' || *c == '\\')
            fprintf(stream, "\\u%04x", length ? *c : 0xfffd);
        else
            fwrite(c, 1, length, stream);
        c += length ? length : 1;
    }
    fputc('"', stream);
}

static void put_key(struct latput_json *json, const char *key)
{
    if (json->needs_comma)
        fputc(',', json->stream);
    json->needs_comma = true;
    if (key) {
        quote(json->stream, key);
        fputc(':', json->stream);
    }
}

void latput_json_open(struct latput_json *json, const char *key, char bracket)
{
    put_key(json, key);
    fputc(bracket, json->stream);
    json->needs_comma = false;
}

void latput_json_close(struct latput_json *json, char bracket)
{
    fputc(bracket, json->stream);
    json->needs_comma = true;
}

void latput_json_string(struct latput_json *json, const char *key, const char *value)
{
    if (!value)
        return;
    put_key(json, key);
    quote(json->stream, value);
}

void latput_json_number(struct latput_json *json, const char *key, double value)
{
    if (!isfinite(value))
        return;
    put_key(json, key);
    fprintf(json->stream, value == rint(value) && fabs(value) < 1e15 ? "%.0f" : "%.7g", value);
}

void latput_json_raw(struct latput_json *json, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    put_key(json, key);
    fputs(text, json->stream);
}

void latput_json_texts(struct latput_json *json, const char *key, const char *const *texts,
                       size_t count)
{
    bool is_open = false;

    for (size_t i = 0; i < count; i++) {
        if (!texts[i] || !*texts[i])
            continue;
        if (!is_open)
            latput_json_open(json, key, '[');
        is_open = true;
        latput_json_string(json, NULL, texts[i]);
    }
    if (is_open)
        latput_json_close(json, ']');
}

void latput_json_count(struct latput_json *json, const char *key, unsigned long long count)
{
    char text[24];

    snprintf(text, sizeof text, "%llu", count);
    latput_json_raw(json, key, text);
}
