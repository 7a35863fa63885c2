/* An object's DWARF, through libdw. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <glib.h>

typedef struct {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if there is nothing to read */
} DebugInfo;

/* Call debug_info_close even if it fails; dwfl_errmsg has the reason. */
gboolean debug_info_open(DebugInfo *info, const char *object);
void debug_info_close(DebugInfo *info);

/* The compilation unit after UNIT, or the first for NULL. */
Dwarf_Die *debug_info_next_unit(const DebugInfo *info, Dwarf_Die *unit);

/* Both give 0 for what is not there. */
Dwarf_Word debug_info_number(Dwarf_Die *die, int attribute);
Dwarf_Word debug_info_size(Dwarf_Die *type);

/* The type of DIE; and that past typedefs and qualifiers. FALSE for void. */
gboolean debug_info_refers_to(Dwarf_Die *die, Dwarf_Die *type);
gboolean debug_info_type(Dwarf_Die *die, Dwarf_Die *type);

/* Where a member, which may be a bit-field, starts in its struct. */
Dwarf_Word debug_info_first_bit(Dwarf_Die *member);
