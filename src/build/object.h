/* What ELF objects, archives and shared libraries hold, through libelf. */
#pragma once

#include <glib.h>

enum symbol_flags { SYMBOL_DEFINED = 1, SYMBOL_WEAK = 2, SYMBOL_INDIRECT = 4 };

typedef struct {
    GHashTable *defined; /* each global symbol: its symbol_flags */
    GHashTable *used;    /* those that it leaves to others */
    char *soname;
    gboolean is_known; /* FALSE for what only the linker can read, such as a linker script */
} Symbols;

Symbols symbols_read(const char *path);
void symbols_clear(Symbols *symbols);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Symbols, symbols_clear)

/* An object that the compiler has just made. */
typedef struct object Object;

Object *object_open(const char *path, GError **error);
void object_close(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_close)

/* Both give no bytes for an unknown name. */
GBytes *object_section(const Object *object, const char *name);
GBytes *object_variable(const Object *object, const char *name);

/* The first address in the variable NAME: the symbol that another file must define, or "" if it is
 * in this object. NULL if the variable holds no address. */
const char *object_reference(const Object *object, const char *name);
