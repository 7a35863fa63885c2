/* Symbols that nothing defines. Each gets an address of its own where no memory is, so that the
 * code links, and so that a call or an access faults at an address that gives the name away. */
#pragma once

#include "build/toolchain.h"

/* Adds to the set NAMES those that a linker's or the loader's OUTPUT misses. Returns how many are
 * new. */
guint undefined_collect(const char *output, GHashTable *names);

/* Adds those that the shared LIBRARY lacks once it is loaded with all that it depends on. */
gboolean undefined_ask_loader(Toolchain *tools, const char *library, const char *library_path,
                              GHashTable *names, GError **error);

/* Adds to LINK what gives all NAMES their addresses. */
void undefined_define(Toolchain *tools, Step *link, GHashTable *names);

/* What to tell the user about NAME. */
const char *undefined_message(const char *name);

/* Names the symbol in the error of each of DOCUMENT's results that crashed on one. */
void undefined_explain(json_t *document);
