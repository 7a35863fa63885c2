#include "build/debug_declarations.h"

#include "base/text.h"
#include "build/debug_info.h"
#include "workload/syntax.h"

/* Stands for a type that C cannot spell. Being incomplete, it allows only pointers to it. */
#define OPAQUE "struct latput_opaque"

struct debug_declarations {
    DebugInfo info;
    GHashTable *tags;    /* of each struct and union, by the address of its entry */
    GHashTable *defined; /* those tags whose definitions have begun */
    GArray *pending;     /* of Dwarf_Die: the ones that so far are only pointed to */
    GString *text;
};

DebugDeclarations *debug_declarations_open(const char *object)
{
    DebugDeclarations *it = g_new(DebugDeclarations, 1);

    *it = (DebugDeclarations){.tags = g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              g_array_new(FALSE, FALSE, sizeof(Dwarf_Die))};
    debug_info_open(&it->info, object);
    return it;
}

void debug_declarations_close(gpointer declarations)
{
    DebugDeclarations *it = declarations;

    debug_info_close(&it->info);
    g_hash_table_unref(it->tags);
    g_hash_table_unref(it->defined);
    g_array_unref(it->pending);
    g_free(it);
}

static const char *spell(DebugDeclarations *it, Dwarf_Die *type, gboolean must_be_complete);

static const char *spell_type_of(DebugDeclarations *it, Dwarf_Die *die, gboolean must_be_complete)
{
    Dwarf_Die type;
    return debug_info_refers_to(die, &type) ? spell(it, &type, must_be_complete) : "void";
}

static const char *spell_real(const char *name, Dwarf_Word bytes)
{
    if (strstr(name, "bf16"))
        return "__bf16";
    return bytes == 2            ? "_Float16"
           : bytes == 4          ? "float"
           : bytes == 8          ? "double"
           : strstr(name, "128") ? "latput_binary128"
                                 : "long double";
}

static const char *spell_scalar(Dwarf_Die *type)
{
    const char *name = dwarf_diename(type) ? dwarf_diename(type) : "";
    Dwarf_Word bytes = debug_info_size(type), encoding = debug_info_number(type, DW_AT_encoding);
    gboolean is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;

    if (encoding == DW_ATE_float)
        return spell_real(name, bytes);
    if (encoding == DW_ATE_complex_float)
        return text_format("_Complex %s", spell_real(name, bytes / 2));
    if (encoding == DW_ATE_boolean)
        return "_Bool";
    if (g_str_equal(name, "char") && bytes == 1)
        return "char";
    if (!is_signed && encoding != DW_ATE_unsigned && encoding != DW_ATE_unsigned_char)
        return OPAQUE;
    return text_format("%s%sint%d_t", bytes > sizeof(gint64) ? "__" : "", is_signed ? "" : "u",
                       (int)(CHAR_BIT * bytes));
}

static const char *spell_array(DebugDeclarations *it, Dwarf_Die *type)
{
    const char *element = spell_type_of(it, type, TRUE), *bounds = "";
    Dwarf_Die range;

    if (dwarf_hasattr(type, DW_AT_GNU_vector))
        return text_format("__typeof__(%s __attribute__((vector_size(%d))))", element,
                           (int)debug_info_size(type));
    for (int end = dwarf_child(type, &range); !end; end = dwarf_siblingof(&range, &range)) {
        Dwarf_Word count = dwarf_hasattr(&range, DW_AT_upper_bound)
                               ? debug_info_number(&range, DW_AT_upper_bound) + 1
                               : debug_info_number(&range, DW_AT_count);
        bounds = text_format("%s[%" G_GUINT64_FORMAT "]", bounds, count);
    }
    return strstr(element, OPAQUE) && !strchr(element, '*')
               ? OPAQUE
               : text_format("__typeof__(%s%s)", element, bounds);
}

static int language_of(Dwarf_Die *die)
{
    Dwarf_Die unit;
    return dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

/* Only C has functions without prototypes, so only it marks those with one. */
static gboolean has_prototype(Dwarf_Die *function)
{
    int language = language_of(function);

    return dwarf_hasattr_integrate(function, DW_AT_prototyped) || language == DW_LANG_C_plus_plus ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static const char *spell_function(DebugDeclarations *it, Dwarf_Die *function)
{
    const char *result = spell_type_of(it, function, FALSE), *list = NULL;
    Dwarf_Die child;

    if (!has_prototype(function))
        return text_format("__typeof__(%s ())", result);
    for (int end = dwarf_child(function, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            list = text_format("%s%s%s", list ? list : "", list ? ", " : "",
                               spell_type_of(it, &child, FALSE));
        else if (dwarf_tag(&child) == DW_TAG_unspecified_parameters && list)
            list = text_format("%s, ...", list);
    return text_format("__typeof__(%s (%s))", result, list ? list : "void");
}

/* The attribute that brings what ends at the bit END on to the bit START, or NULL. */
static const char *alignment_between(Dwarf_Word end, Dwarf_Word start)
{
    for (Dwarf_Word bits = CHAR_BIT; start % bits == 0 && bits <= MAX(start, CHAR_BIT); bits *= 2)
        if (start - end < bits)
            return text_format("__attribute__((aligned(%d)))", (int)(bits / CHAR_BIT));
    return NULL;
}

static void append_padding(GString *body, Dwarf_Word end, Dwarf_Word start)
{
    for (; end < start && (end % CHAR_BIT || start - end < CHAR_BIT); end++)
        g_string_append(body, "unsigned char : 1; ");
    if (start - end >= CHAR_BIT) {
        Dwarf_Word bytes = (start - end) / CHAR_BIT;
        g_string_append_printf(body, "char latput_gap_%zu[%zu]; ", body->len, (size_t)bytes);
        append_padding(body, end + CHAR_BIT * bytes, start);
    }
}

static const char *spell_body(DebugDeclarations *it, Dwarf_Die *type, const char *tag);

/* Returns the bit at which it ends. One that cannot be spelled is left as a gap. */
static Dwarf_Word append_member(DebugDeclarations *it, GString *body, Dwarf_Die *member,
                                Dwarf_Word end)
{
    Dwarf_Word start = debug_info_first_bit(member),
               width = debug_info_number(member, DW_AT_bit_size);
    const char *name = dwarf_diename(member), *alignment = alignment_between(end, start);
    Dwarf_Die type;

    if (!debug_info_type(member, &type) || start < end ||
        (name ? !syntax_is_identifier(name) : width > 0 || (start > end && !alignment)))
        return end;
    const char *spelled = name ? spell_type_of(it, member, TRUE) : spell_body(it, &type, "");
    if (strstr(spelled, OPAQUE) && !strchr(spelled, '*'))
        return end;
    if (width > 0 || !alignment || (!name && start > end))
        append_padding(body, end, start);
    if (width > 0)
        g_string_append_printf(body, "%s %s : %d; ", spelled, name, (int)width);
    else
        g_string_append_printf(body, "%s %s %s; ", spelled, name ? name : "",
                               name && alignment ? alignment : "");
    return start + (width > 0 ? width : CHAR_BIT * debug_info_size(&type));
}

static const char *keyword_of(Dwarf_Die *type)
{
    return dwarf_tag(type) == DW_TAG_union_type ? "union" : "struct";
}

/* It is packed, and each member is then put where DWARF has it. Gaps come from alignment where they
 * can, since members that fill them may change the registers that it is passed in. */
static const char *spell_body(DebugDeclarations *it, Dwarf_Die *type, const char *tag)
{
    g_autoptr(GString) body = g_string_new(NULL);
    gboolean is_union = dwarf_tag(type) == DW_TAG_union_type;
    Dwarf_Word end = 0, bits = CHAR_BIT * debug_info_size(type);
    Dwarf_Die member;

    for (int last = dwarf_child(type, &member); !last; last = dwarf_siblingof(&member, &member))
        if (dwarf_tag(&member) == DW_TAG_member && !dwarf_hasattr(&member, DW_AT_declaration)) {
            Dwarf_Word own_end = append_member(it, body, &member, is_union ? 0 : end);
            end = MAX(end, own_end);
        }
    const char *alignment = alignment_between(end, bits);
    if (!alignment && end < bits)
        append_padding(body, is_union ? 0 : end, bits);
    return text_format("%s __attribute__((packed)) %s %s { %s}", keyword_of(type),
                       alignment ? alignment : "", tag, body->str);
}

static const char *spell_aggregate(DebugDeclarations *it, Dwarf_Die *type,
                                   gboolean must_be_complete)
{
    static guint count;
    char *tag = g_hash_table_lookup(it->tags, type->addr);

    if (!tag) {
        tag = (char *)text_format("latput_tag_%u", ++count);
        g_hash_table_insert(it->tags, type->addr, tag);
        g_string_append_printf(it->text, "%s %s;\n", keyword_of(type), tag);
        g_array_append_val(it->pending, *type);
    }
    if (must_be_complete && !dwarf_hasattr(type, DW_AT_declaration) &&
        g_hash_table_add(it->defined, tag)) {
        const char *definition = spell_body(it, type, tag);
        g_string_append_printf(it->text, "%s;\n", definition);
    }
    return text_format("%s %s", keyword_of(type), tag);
}

/* __typeof__ makes one specifier of any type, so that no declarators have to be nested. */
static const char *spell(DebugDeclarations *it, Dwarf_Die *type, gboolean must_be_complete)
{
    switch (dwarf_tag(type)) {
    case DW_TAG_base_type:
        return spell_scalar(type);
    case DW_TAG_enumeration_type:
        return dwarf_hasattr(type, DW_AT_type) ? spell_type_of(it, type, TRUE) : spell_scalar(type);
    case DW_TAG_typedef:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
        return spell_type_of(it, type, must_be_complete);
    case DW_TAG_const_type:
        return text_format("__typeof__(const %s)", spell_type_of(it, type, must_be_complete));
    case DW_TAG_volatile_type:
        return text_format("__typeof__(volatile %s)", spell_type_of(it, type, must_be_complete));
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
        return text_format("__typeof__(%s *)", spell_type_of(it, type, FALSE));
    case DW_TAG_array_type:
        return spell_array(it, type);
    case DW_TAG_subroutine_type:
        return spell_function(it, type);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return spell_aggregate(it, type, must_be_complete);
    default:
        return OPAQUE;
    }
}

/* Assemblers and -g1 describe names without their types. */
static gboolean describes(Dwarf_Die *die, const char *name, gboolean is_global)
{
    int tag = dwarf_tag(die);

    return (tag == DW_TAG_subprogram || tag == DW_TAG_variable) &&
           g_strcmp0(dwarf_diename(die), name) == 0 && !dwarf_hasattr(die, DW_AT_declaration) &&
           !dwarf_hasattr(die, DW_AT_abstract_origin) &&
           !dwarf_hasattr_integrate(die, DW_AT_linkage_name) &&
           (!is_global || dwarf_hasattr_integrate(die, DW_AT_external)) &&
           language_of(die) != DW_LANG_Mips_Assembler &&
           (dwarf_hasattr_integrate(die, DW_AT_type) ||
            (tag == DW_TAG_subprogram && dwarf_hasattr_integrate(die, DW_AT_prototyped)));
}

static gboolean find(DebugDeclarations *it, const char *name, gboolean is_global, Dwarf_Die *die)
{
    for (Dwarf_Die *unit = NULL; (unit = debug_info_next_unit(&it->info, unit));)
        for (int end = dwarf_child(unit, die); !end; end = dwarf_siblingof(die, die))
            if (describes(die, name, is_global))
                return TRUE;
    return FALSE;
}

const char *debug_declarations_type(DebugDeclarations *it, const char *name, gboolean is_global,
                                    GString *definitions)
{
    Dwarf_Die die;

    if (!find(it, name, is_global, &die))
        return NULL;
    it->text = definitions;
    g_string_append(definitions, OPAQUE ";\n");
    const char *type = dwarf_tag(&die) == DW_TAG_subprogram ? spell_function(it, &die)
                                                            : spell_type_of(it, &die, TRUE);
    for (guint i = 0; i < it->pending->len; i++) {
        Dwarf_Die pointee = g_array_index(it->pending, Dwarf_Die, i);
        spell_aggregate(it, &pointee, TRUE);
    }
    g_array_set_size(it->pending, 0);
    return type;
}
