#include "build/debug_info.h"

/* All is in the object itself; the standard callback would go on to ask servers. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

gboolean debug_info_open(DebugInfo *info, const char *object)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    Dwarf_Addr bias;

    info->session = dwfl_begin(&callbacks);
    info->module = dwfl_report_offline(info->session, "", object, -1);
    if (info->module && (dwfl_report_end(info->session, NULL, NULL) != 0 ||
                         !dwfl_module_getdwarf(info->module, &bias)))
        info->module = NULL;
    return info->module != NULL;
}

void debug_info_close(DebugInfo *info)
{
    dwfl_end(info->session);
}

Dwarf_Die *debug_info_next_unit(const DebugInfo *info, Dwarf_Die *unit)
{
    Dwarf_Addr bias;
    return info->module ? dwfl_module_nextcu(info->module, unit, &bias) : NULL;
}

Dwarf_Word debug_info_number(Dwarf_Die *die, int attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), &number) == 0 ? number : 0;
}

Dwarf_Word debug_info_size(Dwarf_Die *type)
{
    Dwarf_Word bytes;
    return dwarf_aggregate_size(type, &bytes) == 0 ? bytes : 0;
}

gboolean debug_info_refers_to(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) != NULL;
}

gboolean debug_info_type(Dwarf_Die *die, Dwarf_Die *type)
{
    return debug_info_refers_to(die, type) && dwarf_peel_type(type, type) == 0;
}

Dwarf_Word debug_info_first_bit(Dwarf_Die *member)
{
    Dwarf_Word start = CHAR_BIT * debug_info_number(member, DW_AT_data_member_location);

    if (!dwarf_hasattr(member, DW_AT_bit_offset))
        return start + debug_info_number(member, DW_AT_data_bit_offset);
    /* Before version 4, DWARF counted from the top of the storage unit. */
    return start + CHAR_BIT * debug_info_number(member, DW_AT_byte_size) -
           debug_info_number(member, DW_AT_bit_offset) - debug_info_number(member, DW_AT_bit_size);
}
