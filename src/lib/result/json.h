/* The little that it takes to write JSON with libc alone. A null key is for an array's element. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct latput_json {
    FILE *stream;
    bool needs_comma;
};

/* BRACKET is one of "{[" or of "}]". */
void latput_json_open(struct latput_json *json, const char *key, char bracket);
void latput_json_close(struct latput_json *json, char bracket);

/* These two write nothing for a null text, or a number that is not finite. */
void latput_json_string(struct latput_json *json, const char *key, const char *value);
void latput_json_number(struct latput_json *json, const char *key, double value);

/* With all its digits. */
void latput_json_count(struct latput_json *json, const char *key, unsigned long long count);

/* TEXT is JSON already: a value, or without a key also several members or none. */
void latput_json_raw(struct latput_json *json, const char *key, const char *text);

static inline void latput_json_bool(struct latput_json *json, const char *key, bool value)
{
    latput_json_raw(json, key, value ? "true" : "false");
}

/* An array of those of the COUNT texts that are not null or empty, if there are any. */
void latput_json_texts(struct latput_json *json, const char *key, const char *const *texts,
                       size_t count);
