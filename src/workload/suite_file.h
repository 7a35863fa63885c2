/* A project's latput.ini: one section for each benchmark. */
#pragma once

#include "workload/syntax.h"

/* All the texts here are interned. */
typedef struct {
    const char *key; /* in lower case */
    const char *value;
    Origin origin;
} Setting;

typedef struct {
    const char *name;
    Origin origin;
    GArray *settings; /* first those above all sections, which are for all */
} Section;

/* The sections of TEXT, which messages call FILE. A key may come several times. */
GPtrArray *suite_file_parse(const char *text, const char *file, GError **error);

const Section *sections_find(const GPtrArray *sections, const char *name);
