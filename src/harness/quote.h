/* Users' text as C string literals, so that it stays text in generated code. */
#pragma once

#include <glib.h>
#include <jansson.h>

void quote_c_string(GString *source, const char *text);

/* OBJECT's members, without the braces. */
void quote_json_members(GString *source, const json_t *object);

/* A JSON string of any bytes, such as a file's name. */
json_t *quote_json_string(const char *text);
