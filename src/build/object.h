/* What ELF objects, archives and shared libraries hold, through libelf. */
#pragma once

#include <gelf.h>
#include <glib.h>

typedef struct {
    GElf_Sym entry;
    gboolean is_code;        /* a function, or a label among instructions */
    gboolean keeps_vectors;  /* it follows AArch64's vector calling convention */
    gboolean has_namesake;   /* there are other local symbols of this name */
    gboolean may_be_altered; /* clang knew all its callers, and so was free to change it */
    const char *member;      /* the bytes of the object that has it, if that is in an archive */
    size_t member_bytes;
} Symbol;

/* All names are interned. */
typedef struct {
    Elf *elf;
    GHashTable *symbols;  /* the Symbol of each global definition, by name */
    const char **defined; /* their names */
    const char **used;    /* those that the linker or the loader is to find for it */
    GHashTable *locals;   /* as `symbols`; none for a shared library */
    const char *soname;
    GPtrArray *needed; /* the undefined symbols that are not weak */
    gboolean is_known; /* FALSE for what only the linker can read, such as a linker script */
} Object;

/* Never fails. */
Object *object_open(const char *path);

/* One that the compiler has just made. */
Object *object_open_compiled(const char *path, GError **error);

void object_close(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_close)

/* NULL if it has no global, or no local, definition of NAME. */
const Symbol *object_symbol(const Object *object, const char *name);
const Symbol *object_local(const Object *object, const char *name);

/* Both give no bytes for an unknown name. */
GBytes *object_section(const Object *object, const char *name);
GBytes *object_variable(const Object *object, const char *name);

/* Of GElf_Rela: those of the section NAME. */
GArray *object_relocations(const Object *object, const char *name);

/* The first address in the variable NAME: the symbol that another file must define, or "" if it is
 * in this object. NULL if the variable holds no address. */
const char *object_reference(const Object *object, const char *name);
