/* C declarations of functions and variables, rebuilt from the DWARF of the code that has them. */
#pragma once

#include <glib.h>

typedef struct debug_declarations DebugDeclarations;

/* Never fails: an object without DWARF describes nothing. */
DebugDeclarations *debug_declarations_open(const char *object);
void debug_declarations_close(gpointer declarations);

/* A name in C for the type of NAME, or NULL if that is unknown. The structs that it needs are added
 * to DEFINITIONS, once for all calls, and under tags that no header can have. */
const char *debug_declarations_type(DebugDeclarations *declarations, const char *name,
                                    gboolean is_global, GString *definitions);
