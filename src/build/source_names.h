/* The names in C text, found without parsing it. */
#pragma once

#include <glib.h>

typedef enum { STATIC_FUNCTION = 1, STATIC_VARIABLE } StaticKind;

/* The StaticKind of each function that PREPROCESSED defines, and of each static variable at its
 * file scope, by interned name. Those of system headers are left out. */
GHashTable *source_definitions(const char *preprocessed);

/* The interned identifiers of TEXT in their order, once each, and without those of members. */
GPtrArray *source_identifiers(const char *text);
