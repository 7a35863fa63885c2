#include "build/object.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct table {
    GElf_Shdr header;
    Elf_Data *data;
    int count;
};

struct object {
    int fd;
    Elf *elf;
    struct table symbols;
    GHashTable *indices; /* of the symbols, by name */
};

static Elf *open_elf(const char *path, int *fd)
{
    elf_version(EV_CURRENT);
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? NULL : elf_begin(*fd, ELF_C_READ_MMAP, NULL);
}

static void close_elf(Elf *elf, int fd)
{
    elf_end(elf);
    if (fd >= 0)
        close(fd);
}

/* The section of TYPE; of relocations, those for the section numbered TARGET. Empty if none. */
static struct table find_table(Elf *elf, GElf_Word type, GElf_Word target)
{
    struct table table;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &table.header) && table.header.sh_type == type &&
            (type != SHT_RELA || table.header.sh_info == target) && table.header.sh_entsize &&
            (table.data = elf_getdata(section, NULL))) {
            table.count = (int)(table.data->d_size / table.header.sh_entsize);
            return table;
        }
    return (struct table){0};
}

static const char *read_symbol(Elf *elf, const struct table *table, int index, GElf_Sym *symbol)
{
    return gelf_getsym(table->data, index, symbol)
               ? elf_strptr(elf, table->header.sh_link, symbol->st_name)
               : NULL;
}

static void add_symbols(Symbols *symbols, Elf *elf)
{
    struct table dynamic = find_table(elf, SHT_DYNAMIC, 0);
    struct table table = find_table(elf, dynamic.data ? SHT_DYNSYM : SHT_SYMTAB, 0);
    GElf_Sym symbol;
    GElf_Dyn entry;

    for (int i = 0; i < table.count; i++) {
        const char *name = read_symbol(elf, &table, i, &symbol);
        if (!name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL)
            continue;
        guint flags = SYMBOL_DEFINED |
                      (GELF_ST_BIND(symbol.st_info) == STB_GLOBAL ? 0 : SYMBOL_WEAK) |
                      (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC ? SYMBOL_INDIRECT : 0);
        g_hash_table_insert(symbol.st_shndx == SHN_UNDEF ? symbols->used : symbols->defined,
                            g_strdup(name), GUINT_TO_POINTER(flags));
    }
    for (int i = 0; i < dynamic.count && !symbols->soname; i++)
        if (gelf_getdyn(dynamic.data, i, &entry) && entry.d_tag == DT_SONAME)
            symbols->soname = g_strdup(elf_strptr(elf, dynamic.header.sh_link, entry.d_un.d_val));
}

Symbols symbols_read(const char *path)
{
    int fd;
    Elf *elf = open_elf(path, &fd), *member;
    Symbols symbols = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .is_known = elf_kind(elf) != ELF_K_NONE};

    if (elf_kind(elf) == ELF_K_ELF)
        add_symbols(&symbols, elf);
    for (Elf_Cmd next = ELF_C_READ_MMAP;
         elf_kind(elf) == ELF_K_AR && (member = elf_begin(fd, next, elf)); elf_end(member)) {
        add_symbols(&symbols, member);
        next = elf_next(member);
    }
    close_elf(elf, fd);
    return symbols;
}

void symbols_clear(Symbols *symbols)
{
    g_clear_pointer(&symbols->defined, g_hash_table_unref);
    g_clear_pointer(&symbols->used, g_hash_table_unref);
    g_clear_pointer(&symbols->soname, g_free);
}

Object *object_open(const char *path, GError **error)
{
    g_autoptr(Object) object = g_new0(Object, 1);
    GElf_Sym symbol;

    object->indices = g_hash_table_new(g_str_hash, g_str_equal);
    object->elf = open_elf(path, &object->fd);
    if (gelf_getclass(object->elf) != ELFCLASS64) {
        bad_input(error, "the compiler made no 64-bit ELF object%s%s", object->fd < 0 ? ": " : "",
                  object->fd < 0 ? g_strerror(errno) : "");
        return NULL;
    }
    object->symbols = find_table(object->elf, SHT_SYMTAB, 0);
    for (int i = 0; i < object->symbols.count; i++) {
        const char *name = read_symbol(object->elf, &object->symbols, i, &symbol);
        if (name)
            g_hash_table_insert(object->indices, (char *)name, GINT_TO_POINTER(i));
    }
    return g_steal_pointer(&object);
}

void object_close(Object *object)
{
    if (!object)
        return;
    close_elf(object->elf, object->fd);
    g_hash_table_unref(object->indices);
    g_free(object);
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

/* An unknown name gives the null symbol. */
static GElf_Sym find_symbol(const Object *object, const char *name)
{
    GElf_Sym symbol = {0};
    gelf_getsym(object->symbols.data, GPOINTER_TO_INT(g_hash_table_lookup(object->indices, name)),
                &symbol);
    return symbol;
}

GBytes *object_variable(const Object *object, const char *name)
{
    GElf_Sym symbol = find_symbol(object, name);
    return read_bytes(elf_getscn(object->elf, symbol.st_shndx), symbol.st_value, symbol.st_size);
}

const char *object_reference(const Object *object, const char *name)
{
    GElf_Sym variable = find_symbol(object, name), symbol;
    struct table table = find_table(object->elf, SHT_RELA, variable.st_shndx);
    GElf_Rela entry;

    for (int i = 0; i < table.count && gelf_getrela(table.data, i, &entry); i++)
        if (entry.r_offset - variable.st_value < variable.st_size) {
            name = read_symbol(object->elf, &object->symbols, GELF_R_SYM(entry.r_info), &symbol);
            return name && symbol.st_shndx == SHN_UNDEF ? name : "";
        }
    return NULL;
}
