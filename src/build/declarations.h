/* Declarations for the names that a shim uses and that none of its headers has. */
#pragma once

#include "build/unit.h"

typedef struct {
    const Code *code;
    const Unit *unit;
    GPtrArray *names; /* interned, of those that are declared here */
    GString *text;
    guint32 libc_headers;
    GHashTable *debug;        /* the DebugDeclarations of each object or member of an archive */
    const char *untyped_data; /* the last variable whose type is unknown */
} Declarations;

void declarations_init(Declarations *declarations, const Code *code, const Unit *unit);
void declarations_clear(Declarations *declarations);

/* Declares NAME if it is a global of the user's, or a common name of the C library. */
gboolean declarations_add_known(Declarations *declarations, const char *name);

/* Does what more it can for a NAME that the compiler has missed, and says whether it DID_ANYTHING.
 */
gboolean declarations_add_missing(Declarations *declarations, const char *name, gboolean is_called,
                                  gboolean *did_anything, GError **error);

/* They must follow the unit's types. */
void declarations_write(const Declarations *declarations, GString *source);

/* Fails if the compiler's OUTPUT shows a use of a name that depends on its unknown type. */
gboolean declarations_check_uses(const Declarations *declarations, const char *output,
                                 GError **error);
