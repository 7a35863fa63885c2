/* Every x86-64 form, found by offering the decoder each opcode of each encoding. */
#include "x86.h"

/* These trap or fault, though Zydis does not call them privileged. */
#define UNNAMED "cpuid rdpmc rsm"

typedef struct {
    GPtrArray *forms;
    GHashTable *names;
} Catalogue;

static gboolean is_ordinary(const ZydisDecodedInstruction *instruction)
{
    const ZydisInstructionAttributes prefixes = ZYDIS_ENCODABLE_PREFIXES;

    return x86_extension_of(instruction->meta.isa_set).order >= 0 &&
           !(instruction->attributes & prefixes) && instruction->address_width == 64 &&
           instruction->meta.category != ZYDIS_CATEGORY_WIDENOP &&
           !is_one_of(ZydisMnemonicGetString(instruction->mnemonic), UNNAMED);
}

/* To stay quick, the table leaves out forms that mostly repeat a neighbour: optional masks, AVX-512
 * at 128 bits and its memory forms at 256, and arithmetic on 8 or 16 bits of memory. Non-temporal
 * stores of whole lines would time the memory bus. */
static gboolean is_listed(const Decoded *decoded, const Form *form, gboolean mask_is_optional)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    const char *set = ZydisISASetGetString(instruction->meta.isa_set);

    if (mask_is_optional || is_one_of(set, "*_128") || is_one_of(form->name, "vmovnt*m512,?zmm"))
        return FALSE;
    if (!form_touches_memory(form))
        return TRUE;
    if (instruction->operand_width < 32 && g_str_equal(form->group, "general"))
        return is_one_of(form->name, "mov* set*");
    return !is_one_of(set, "*_256");
}

/* Returns whether START, followed by small immediates, is an instruction. The first encoding of a
 * name is kept, as an assembler would choose it. */
static gboolean try_encoding(Catalogue *catalogue, const guint8 *start, size_t length,
                             gboolean mask_is_optional)
{
    guint8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];
    Decoded decoded;

    memset(code, 3, sizeof code);
    memcpy(code, start, length);
    if (!x86_decode(code, sizeof code, &decoded))
        return FALSE;
    if (is_ordinary(&decoded.instruction) &&
        g_hash_table_add(catalogue->names, x86_form_name(&decoded))) {
        Form *form = x86_form_new(&decoded, FALSE);
        form->listed = is_listed(&decoded, form, mask_is_optional);
        ((Encoding *)form->encoding)->order =
            x86_extension_of(decoded.instruction.meta.isa_set).order;
        g_ptr_array_add(catalogue->forms, form);
    }
    return TRUE;
}

/* Offers every opcode after PREFIX, with each value of the ModRM byte's middle field. The other
 * operand is register 2, or memory at [rbx], which gathers read as [rbx+xmm4]. */
static void try_opcodes(Catalogue *catalogue, const guint8 *prefix, size_t length, gboolean is_evex)
{
    enum { REGISTER_2 = 0xc2, HAS_SIB = 0x04, SIB_RBX = 0x23, EVEX_MASK_BYTE = 3 };
    guint8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];

    for (int opcode = 0; opcode < 256; opcode++)
        for (int variant = 0; variant < 16; variant++) {
            gboolean in_memory = variant >= 8;
            memcpy(code, prefix, length);
            code[length] = opcode;
            code[length + 1] = (in_memory ? HAS_SIB : REGISTER_2) | (variant + 1) % 8 << 3;
            code[length + 2] = SIB_RBX;
            gboolean unmasked = try_encoding(catalogue, code, length + 2 + in_memory, FALSE);
            if (is_evex) {
                code[EVEX_MASK_BYTE] |= 1;
                try_encoding(catalogue, code, length + 2 + in_memory, unmasked);
            }
        }
}

static void try_legacy(Catalogue *catalogue)
{
    static const char *const prefixes[] = {"", "\x66", "\xf3", "\xf2", "\x66\xf3", "\x66\xf2"};
    static const char *const maps[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};

    for (size_t prefix = 0; prefix < G_N_ELEMENTS(prefixes); prefix++)
        for (size_t map = 0; map < G_N_ELEMENTS(maps); map++)
            for (int wide = 0; wide <= 1; wide++) {
                g_autofree char *start =
                    g_strconcat(prefixes[prefix], wide ? "\x48" : "", maps[map], NULL);
                try_opcodes(catalogue, (guint8 *)start, strlen(start), FALSE);
            }
}

/* Both prefixes have an opcode map, a W bit, an implied legacy prefix and a vector length. */
static void try_vector(Catalogue *catalogue, gboolean is_evex)
{
    for (int map = 1; map <= (is_evex ? 6 : 3); map++)
        for (int length = 0; length < (is_evex ? 3 : 2); length++)
            for (int variant = 0; variant < 8; variant++) {
                int wide_and_prefix = variant / 4 << 7 | variant % 4;
                guint8 vex[] = {0xc4, 0xe0 | map, 0x78 | wide_and_prefix | length << 2};
                guint8 evex[] = {0x62, 0xf0 | map, 0x7c | wide_and_prefix, 0x08 | length << 5};
                try_opcodes(catalogue, is_evex ? evex : vex, is_evex ? sizeof evex : sizeof vex,
                            is_evex);
            }
}

/* The cost of lea depends on the parts of its address. */
static void try_addresses(Catalogue *catalogue)
{
    static const char *const addresses[] = {"\x0c\x33", "\x4b",     "\x0c\xf3",
                                            "\x4c\x33", "\x4c\xf3", "\x0d"};
    static const char *const opcodes[] = {"\x66\x8d", "\x8d", "\x48\x8d"};

    for (size_t address = 0; address < G_N_ELEMENTS(addresses); address++)
        for (size_t opcode = 0; opcode < G_N_ELEMENTS(opcodes); opcode++) {
            g_autofree char *code = g_strconcat(opcodes[opcode], addresses[address], NULL);
            try_encoding(catalogue, (guint8 *)code, strlen(code), FALSE);
        }
}

/* By group and mnemonic, with registers before memory; the sort is stable for the rest. */
static int compare_forms(gconstpointer a, gconstpointer b)
{
    const Form *first = *(Form *const *)a, *second = *(Form *const *)b;
    const Encoding *one = first->encoding, *other = second->encoding;

    if (!g_str_equal(first->group, second->group))
        return one->order - other->order;
    if (one->request.mnemonic != other->request.mnemonic)
        return (int)one->request.mnemonic - (int)other->request.mnemonic;
    return form_touches_memory(first) - form_touches_memory(second);
}

GPtrArray *isa_catalogue(void)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Catalogue catalogue = {g_ptr_array_new_with_free_func((GDestroyNotify)form_free), names};

    try_legacy(&catalogue);
    try_addresses(&catalogue);
    try_vector(&catalogue, FALSE);
    try_vector(&catalogue, TRUE);
    g_ptr_array_sort(catalogue.forms, compare_forms);
    return catalogue.forms;
}
