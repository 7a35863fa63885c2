/* The symbol and the source line of an address in a program or a shared library, through libdw. */
#pragma once

#include <glib.h>

/* The texts are interned, and NULL where the file does not tell. */
typedef struct {
    const char *symbol;
    guint64 symbol_start;
    const char *source;
    int line;
} CodePlace;

/* ADDRESS is as the file's own symbols give it. Reads only local files. */
CodePlace code_place_find(const char *path, guint64 address);
