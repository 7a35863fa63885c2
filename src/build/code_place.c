#include "build/code_place.h"

#include "base/text.h"

#include <elfutils/libdwfl.h>

/* AArch64's assemblers mark code and data with symbols such as $x. */
static gboolean names_code(const char *name, const GElf_Sym *symbol, GElf_Word section)
{
    int type = GELF_ST_TYPE(symbol->st_info);

    return name && *name && *name != '$' && section != SHN_UNDEF && section != SHN_ABS &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
}

/* A function that holds the address beats a label within it. Then the nearest wins, and among
 * aliases an exported one. */
static gboolean beats(const GElf_Sym *symbol, const GElf_Sym *best, guint64 address)
{
    gboolean holds = address - symbol->st_value < symbol->st_size;

    if (holds != (address - best->st_value < best->st_size))
        return holds;
    if (symbol->st_value != best->st_value)
        return symbol->st_value > best->st_value;
    return GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
}

static void find_symbol(Dwfl_Module *module, guint64 address, CodePlace *place)
{
    const char *best_name = NULL;
    GElf_Sym best = {0}, symbol;
    GElf_Word section;
    GElf_Addr start;

    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &start, &section, NULL, NULL);
        if (!names_code(name, &symbol, section) || start > address)
            continue;
        symbol.st_value = start;
        if (beats(&symbol, &best, address)) {
            best = symbol;
            best_name = name;
        }
    }
    /* Assembly often gives no size. */
    if (best.st_size == 0 || address - best.st_value < best.st_size) {
        place->symbol = text_intern(best_name);
        place->symbol_start = best.st_value;
    }
}

/* Unit by unit, since clang writes no index of their addresses. */
static void find_line(Dwfl_Module *module, guint64 address, CodePlace *place)
{
    Dwarf_Addr bias;

    for (Dwarf_Die *unit = NULL;
         !place->source && (unit = dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Line *line =
            dwarf_haspc(unit, address - bias) > 0 ? dwarf_getsrc_die(unit, address - bias) : NULL;
        if (line && dwarf_lineno(line, &place->line) == 0 && place->line > 0)
            place->source = text_intern(dwarf_linesrc(line, NULL, NULL));
    }
}

CodePlace code_place_find(const char *path, guint64 address)
{
    /* This one looks in /usr/lib/debug. The standard callback would also ask debuginfod. */
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = session ? dwfl_report_elf(session, "", path, -1, 0, true) : NULL;
    CodePlace place = {0};

    if (module && dwfl_report_end(session, NULL, NULL) == 0) {
        find_symbol(module, address, &place);
        find_line(module, address, &place);
    }
    dwfl_end(session);
    return place;
}
