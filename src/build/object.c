#include "build/object.h"

#include "base/error.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

/* STO_AARCH64_VARIANT_PCS and SHT_LLVM_ADDRSIG, which not every <elf.h> has. */
enum { VARIANT_PCS = 0x80, ADDRESS_TABLE = 0x6fff4c03 };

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

static gboolean is_code(Elf *elf, const GElf_Sym *entry)
{
    int type = GELF_ST_TYPE(entry->st_info);
    GElf_Shdr section;

    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) &&
            section.sh_flags & SHF_EXECINSTR);
}

static void add_definition(Object *object, Elf *elf, const char *name, const GElf_Sym *entry)
{
    GHashTable *table =
        GELF_ST_BIND(entry->st_info) == STB_LOCAL ? object->locals : object->symbols;
    GElf_Ehdr header;
    Symbol symbol = {*entry, is_code(elf, entry),
                     entry->st_other & VARIANT_PCS && gelf_getehdr(elf, &header) &&
                         header.e_machine == EM_AARCH64,
                     table == object->locals && g_hash_table_contains(table, name)};

    if (elf != object->elf)
        symbol.member = elf_rawfile(elf, &symbol.member_bytes);
    g_hash_table_insert(table, (char *)name, g_memdup2(&symbol, sizeof symbol));
}

static void add_symbol(Object *object, Elf *elf, const char *name, const GElf_Sym *entry,
                       GHashTable *used)
{
    int binding = GELF_ST_BIND(entry->st_info);

    if (binding == STB_LOCAL && (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS))
        return;
    if (entry->st_shndx != SHN_UNDEF)
        add_definition(object, elf, name, entry);
    else if (g_hash_table_add(used, (char *)name) && binding == STB_GLOBAL)
        g_ptr_array_add(object->needed, (char *)name);
}

/* Whether a list of ULEB128 numbers has WANTED. */
static gboolean lists(const Elf_Data *data, guint64 wanted)
{
    const guint8 *bytes = data ? data->d_buf : NULL;
    guint64 number = 0, weight = 1;

    for (size_t i = 0; bytes && i < data->d_size; i++) {
        number += (bytes[i] & 0x7f) * weight;
        weight <<= 7;
        if (bytes[i] & 0x80)
            continue;
        if (number == wanted)
            return TRUE;
        number = 0, weight = 1;
    }
    return FALSE;
}

/* gcc renames a static function whose parameters it changes. clang does not, but it lists those
 * whose addresses are taken. */
static void mark_altered(Object *object, Elf *elf, const struct table *symbols)
{
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    GElf_Sym entry;

    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, &header) && header.sh_type == ADDRESS_TABLE && header.sh_link)
            break;
    for (int i = 0; section && i < symbols->count; i++) {
        const char *name = read_symbol(elf, symbols, i, &entry);
        Symbol *local = name && entry.st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC)
                            ? g_hash_table_lookup(object->locals, name)
                            : NULL;
        if (local)
            local->may_be_altered = !lists(elf_rawdata(section, NULL), i);
    }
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
        const char *name = read_symbol(elf, &symbols, i, &symbol);
        if (name && *name && !(is_shared && GELF_ST_BIND(symbol.st_info) == STB_LOCAL))
            add_symbol(object, elf, name, &symbol, used);
    }
    mark_altered(object, elf, &symbols);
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
    object->locals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    object->needed = g_ptr_array_new();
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
    g_hash_table_unref(object->locals);
    g_ptr_array_unref(object->needed);
    g_free(object->defined);
    g_free(object->used);
    g_free(object);
}

const Symbol *object_symbol(const Object *object, const char *name)
{
    return g_hash_table_lookup(object->symbols, name);
}

const Symbol *object_local(const Object *object, const char *name)
{
    return g_hash_table_lookup(object->locals, name);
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

GArray *object_relocations(const Object *object, const char *name)
{
    g_autoptr(GBytes) bytes = object_section(object, text_format(".rela%s", name));
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(GElf_Rela));

    return g_array_append_vals(entries, g_bytes_get_data(bytes, NULL),
                               g_bytes_get_size(bytes) / sizeof(GElf_Rela));
}

GBytes *object_variable(const Object *object, const char *name)
{
    const Symbol *symbol = object_symbol(object, name);
    return symbol ? read_bytes(elf_getscn(object->elf, symbol->entry.st_shndx),
                               symbol->entry.st_value, symbol->entry.st_size)
                  : g_bytes_new(NULL, 0);
}

const char *object_reference(const Object *object, const char *name)
{
    const Symbol *variable = object_symbol(object, name);
    struct table symbols = {0}, table = {0};
    GElf_Sym symbol;
    GElf_Rela entry;

    next_table(object->elf, SHT_SYMTAB, &symbols);
    while (variable && next_table(object->elf, SHT_RELA, &table))
        for (int i = 0; table.header.sh_info == variable->entry.st_shndx && i < table.count; i++)
            if (gelf_getrela(table.data, i, &entry) &&
                entry.r_offset - variable->entry.st_value < variable->entry.st_size) {
                name = read_symbol(object->elf, &symbols, GELF_R_SYM(entry.r_info), &symbol);
                return name && symbol.st_shndx == SHN_UNDEF ? name : "";
            }
    return NULL;
}
