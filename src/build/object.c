#include "build/object.h"

#include "base/error.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

struct table {
    Elf_Scn *section;
    GElf_Shdr header;
    Elf_Data *data;
    int count;
};

/* Moves TABLE, which starts as zeros, on to the next section of TYPE. */
static gboolean next_table(Elf *elf, GElf_Word type, struct table *table)
{
    while ((table->section = elf_nextscn(elf, table->section)))
        if (gelf_getshdr(table->section, &table->header) && table->header.sh_type == type &&
            table->header.sh_entsize && (table->data = elf_getdata(table->section, NULL))) {
            table->count = (int)(table->data->d_size / table->header.sh_entsize);
            return TRUE;
        }
    return FALSE;
}

static const char *read_symbol(Elf *elf, const struct table *table, size_t index, GElf_Sym *symbol)
{
    return gelf_getsym(table->data, (int)index, symbol)
               ? text_intern(elf_strptr(elf, table->header.sh_link, symbol->st_name))
               : NULL;
}

static void add_symbols(Object *object, Elf *elf, GHashTable *used)
{
    struct table dynamic = {0}, symbols = {0}, relocations = {0};
    gboolean is_shared = next_table(elf, SHT_DYNAMIC, &dynamic);
    GElf_Sym symbol;
    GElf_Dyn entry;
    GElf_Rela relocation;

    next_table(elf, is_shared ? SHT_DYNSYM : SHT_SYMTAB, &symbols);
    for (int i = 0; i < symbols.count; i++) {
        char *name = (char *)read_symbol(elf, &symbols, i, &symbol);
        if (!name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL)
            continue;
        if (symbol.st_shndx == SHN_UNDEF)
            g_hash_table_add(used, name);
        else
            g_hash_table_insert(object->symbols, name, g_memdup2(&symbol, sizeof symbol));
    }
    for (int i = 0; i < dynamic.count; i++)
        if (gelf_getdyn(dynamic.data, i, &entry) && entry.d_tag == DT_SONAME)
            object->soname = text_intern(elf_strptr(elf, dynamic.header.sh_link, entry.d_un.d_val));
    /* A shared library also reaches its own symbols through the loader. */
    while (is_shared && next_table(elf, SHT_RELA, &relocations))
        for (int i = 0; i < relocations.count && gelf_getrela(relocations.data, i, &relocation);
             i++) {
            const char *name = read_symbol(elf, &symbols, GELF_R_SYM(relocation.r_info), &symbol);
            if (name && *name)
                g_hash_table_add(used, (char *)name);
        }
}

Object *object_open(const char *path)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    Object *object = g_new0(Object, 1);
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    elf_version(EV_CURRENT);
    Elf *elf = object->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL), *member;
    object->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    object->is_known = elf_kind(elf) != ELF_K_NONE;
    if (elf_kind(elf) == ELF_K_ELF)
        add_symbols(object, elf, used);
    for (Elf_Cmd next = ELF_C_READ_MMAP;
         elf_kind(elf) == ELF_K_AR && (member = elf_begin(fd, next, elf)); elf_end(member)) {
        add_symbols(object, member, used);
        next = elf_next(member);
    }
    object->defined = (const char **)g_hash_table_get_keys_as_array(object->symbols, NULL);
    object->used = (const char **)g_hash_table_get_keys_as_array(used, NULL);
    elf_cntl(elf, ELF_C_FDREAD);
    if (fd >= 0)
        close(fd);
    return object;
}

Object *object_open_compiled(const char *path, GError **error)
{
    g_autoptr(Object) object = object_open(path);

    if (gelf_getclass(object->elf) == ELFCLASS64)
        return g_steal_pointer(&object);
    bad_input(error, "the compiler made no 64-bit ELF object");
    return NULL;
}

void object_close(Object *object)
{
    elf_end(object->elf);
    g_hash_table_unref(object->symbols);
    g_free(object->defined);
    g_free(object->used);
    g_free(object);
}

const GElf_Sym *object_symbol(const Object *object, const char *name)
{
    return g_hash_table_lookup(object->symbols, name);
}

static GBytes *read_bytes(Elf_Scn *section, size_t offset, size_t size)
{
    const Elf_Data *data = elf_getdata(section, NULL);

    if (!data || offset > data->d_size || size > data->d_size - offset)
        return g_bytes_new(NULL, 0);
    /* Zeros take no room in the file. */
    return data->d_buf ? g_bytes_new((char *)data->d_buf + offset, size)
                       : g_bytes_new_take(g_malloc0(size), size);
}

GBytes *object_section(const Object *object, const char *name)
{
    GElf_Shdr header;
    size_t names = 0;

    elf_getshdrstrndx(object->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
        if (gelf_getshdr(section, &header) &&
            g_strcmp0(elf_strptr(object->elf, names, header.sh_name), name) == 0)
            return read_bytes(section, 0, header.sh_size);
    return g_bytes_new(NULL, 0);
}

GBytes *object_variable(const Object *object, const char *name)
{
    const GElf_Sym *symbol = object_symbol(object, name);
    return symbol ? read_bytes(elf_getscn(object->elf, symbol->st_shndx), symbol->st_value,
                               symbol->st_size)
                  : g_bytes_new(NULL, 0);
}

const char *object_reference(const Object *object, const char *name)
{
    const GElf_Sym *variable = object_symbol(object, name);
    struct table symbols = {0}, table = {0};
    GElf_Sym symbol;
    GElf_Rela entry;

    next_table(object->elf, SHT_SYMTAB, &symbols);
    while (variable && next_table(object->elf, SHT_RELA, &table))
        for (int i = 0; table.header.sh_info == variable->st_shndx && i < table.count; i++)
            if (gelf_getrela(table.data, i, &entry) &&
                entry.r_offset - variable->st_value < variable->st_size) {
                name = read_symbol(object->elf, &symbols, GELF_R_SYM(entry.r_info), &symbol);
                return name && symbol.st_shndx == SHN_UNDEF ? name : "";
            }
    return NULL;
}
