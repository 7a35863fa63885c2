/* Static functions and variables of the user's files, made reachable from outside them. */
#pragma once

#include "build/code.h"
#include "build/source_names.h"

/* Finds what the C sources define, since their objects lack what was inlined or unused. The next
 * two need that first. */
gboolean statics_survey(const Code *code, GError **error);

/* Whether FILE has NAME, but not as a global; as a function or label, if it MUST_BE_CODE. */
gboolean statics_has(const CodeFile *file, const char *name, gboolean must_be_code);

/* Adds the names of FILE's functions to the set NAMES; at least of all the static ones. */
void statics_list(const CodeFile *file, GHashTable *names);

/* The one file that has NAME, or NULL. It is ONLY or none, if that is not NULL. */
gboolean statics_find(const Code *code, CodeFile *only, const char *name, gboolean must_be_code,
                      CodeFile **home, GError **error);

/* Gives FILE's NAME a global one among its `new_names`. */
void statics_expose(CodeFile *file, const char *name);

/* Compiles the sources with newly exposed names again, so that each of those exists whole. */
gboolean statics_keep(const Code *code, GError **error);

/* "; ..." if FILE has only a compiler's altered copy of the function NAME; else "". */
const char *statics_hint(const CodeFile *file, const char *name);
