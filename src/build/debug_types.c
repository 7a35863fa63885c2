#include "build/debug_types.h"

#include "base/error.h"
#include "build/debug_info.h"

#define UNSUPPORTED "latput cannot pass a value of this type"

struct debug_types {
    DebugInfo info;
    GHashTable *variables; /* each one's Dwarf_Die, by name */
    enum latput_kind long_double;
};

/* A type on its way to a list of fields. */
struct flattening {
    const DebugTypes *types;
    struct latput_type *layout;
    const char *problem;
};

DebugTypes *debug_types_open(const char *object, enum latput_kind long_double, GError **error)
{
    g_autoptr(DebugTypes) types = g_new(DebugTypes, 1);
    Dwarf_Die child;

    types->variables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    types->long_double = long_double;
    if (!debug_info_open(&types->info, object)) {
        bad_input(error, "cannot read the compiler's debugging information: %s", dwfl_errmsg(-1));
        return NULL;
    }
    for (Dwarf_Die *unit = NULL; (unit = debug_info_next_unit(&types->info, unit));)
        for (int end = dwarf_child(unit, &child); !end; end = dwarf_siblingof(&child, &child))
            if (dwarf_tag(&child) == DW_TAG_variable && dwarf_diename(&child))
                g_hash_table_insert(types->variables, (char *)dwarf_diename(&child),
                                    g_memdup2(&child, sizeof child));
    return g_steal_pointer(&types);
}

void debug_types_close(DebugTypes *types)
{
    g_hash_table_unref(types->variables);
    debug_info_close(&types->info);
    g_free(types);
}

static gboolean is_vector(Dwarf_Die *type)
{
    return dwarf_tag(type) == DW_TAG_array_type && dwarf_hasattr(type, DW_AT_GNU_vector);
}

static void add_field(struct flattening *flat, struct latput_field field)
{
    struct latput_type *layout = flat->layout;

    /* No ABI passes so large a value in registers, so only the first member of a union matters. */
    if (field.is_overlay && layout->size > LATPUT_MAX_VALUE_BYTES / 2)
        return;
    if (layout->field_count == LATPUT_MAX_FIELDS)
        flat->problem = "a value has more fields than latput's limit of 128";
    else
        layout->fields[layout->field_count++] = field;
}

static enum latput_kind real_kind(struct flattening *flat, const char *name, unsigned bytes)
{
    if (strstr(name, "bf16"))
        flat->problem = UNSUPPORTED;
    return bytes == 2            ? LATPUT_BINARY16
           : bytes == 4          ? LATPUT_FLOAT
           : bytes == 8          ? LATPUT_DOUBLE
           : strstr(name, "128") ? LATPUT_BINARY128
                                 : flat->types->long_double;
}

/* Each of these adds the fields of TYPE at AT's offset, and returns its alignment. */
static unsigned add_type(struct flattening *flat, Dwarf_Die *type, struct latput_field at);

static unsigned add_scalar(struct flattening *flat, Dwarf_Die *type, struct latput_field at)
{
    Dwarf_Word encoding = debug_info_number(type, DW_AT_encoding);
    unsigned parts = encoding == DW_ATE_complex_float ? 2 : 1;

    at.size = debug_info_size(type) / parts;
    if (dwarf_tag(type) == DW_TAG_pointer_type)
        at.kind = LATPUT_POINTER;
    else if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
        at.kind = real_kind(flat, dwarf_diename(type) ? dwarf_diename(type) : "", at.size);
    else if (encoding == DW_ATE_boolean)
        at.kind = LATPUT_BOOL;
    else if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
        at.kind = LATPUT_SIGNED;
    else if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char)
        at.kind = LATPUT_UNSIGNED;
    else
        flat->problem = UNSUPPORTED;
    for (unsigned i = 0; i < parts; i++, at.offset += at.size)
        add_field(flat, at);
    return at.size;
}

static unsigned add_array(struct flattening *flat, Dwarf_Die *type, struct latput_field at)
{
    unsigned bytes = debug_info_size(type), end = at.offset + bytes, alignment = 1;
    Dwarf_Die element;

    if (!debug_info_type(type, &element) || debug_info_size(&element) == 0)
        return 1;
    at.vector_bytes = is_vector(type) ? bytes : 0;
    for (; at.offset < end; at.offset += debug_info_size(&element))
        alignment = add_type(flat, &element, at);
    return is_vector(type) ? bytes : alignment;
}

/* A field is whole bytes, so each byte that a bit-field touches becomes one. */
static void add_bits(struct flattening *flat, Dwarf_Die *member, struct latput_field at)
{
    const struct latput_type *layout = flat->layout;
    Dwarf_Word width = debug_info_number(member, DW_AT_bit_size),
               start = CHAR_BIT * at.offset + debug_info_first_bit(member);

    for (Dwarf_Word byte = start / CHAR_BIT; byte * CHAR_BIT < start + width; byte++) {
        struct latput_field field = {LATPUT_UNSIGNED, byte, 1, 0, at.is_overlay};
        if (layout->field_count == 0 ||
            memcmp(&layout->fields[layout->field_count - 1], &field, sizeof field) != 0)
            add_field(flat, field);
    }
}

static unsigned add_members(struct flattening *flat, Dwarf_Die *type, struct latput_field at)
{
    unsigned alignment = 1;
    Dwarf_Die member, inner;

    for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
        if (dwarf_tag(&member) != DW_TAG_member || !debug_info_type(&member, &inner))
            continue;
        struct latput_field place = at;
        unsigned offset = debug_info_number(&member, DW_AT_data_member_location),
                 own = debug_info_size(&inner);
        place.offset += offset;
        if (dwarf_hasattr(&member, DW_AT_bit_size))
            add_bits(flat, &member, at);
        else
            own = add_type(flat, &inner, place);
        /* DWARF does not say that a struct is packed, but its layout shows it. */
        for (own = MAX(own, debug_info_number(&member, DW_AT_alignment)); own > alignment; own /= 2)
            if (offset % own == 0 && debug_info_size(type) % own == 0)
                alignment = own;
        at.is_overlay |= dwarf_tag(type) == DW_TAG_union_type;
    }
    return MAX(alignment, debug_info_number(type, DW_AT_alignment));
}

static unsigned add_type(struct flattening *flat, Dwarf_Die *type, struct latput_field at)
{
    Dwarf_Die underlying;

    switch (dwarf_tag(type)) {
    case DW_TAG_array_type:
        return add_array(flat, type, at);
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return add_members(flat, type, at);
    case DW_TAG_enumeration_type:
        return add_scalar(flat, debug_info_type(type, &underlying) ? &underlying : type, at);
    default:
        return add_scalar(flat, type, at);
    }
}

static const char *flatten(const DebugTypes *types, Dwarf_Die *type, struct latput_type *layout)
{
    struct flattening flat = {types, layout};
    int tag = dwarf_tag(type);
    gboolean is_aggregate =
        tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_array_type;

    if (debug_info_size(type) > LATPUT_MAX_VALUE_BYTES)
        return "a value is larger than latput's limit of 128 bytes";
    *layout = (struct latput_type){.size = debug_info_size(type)};
    layout->alignment = add_type(&flat, type, (struct latput_field){0});
    layout->form = is_vector(type)           ? LATPUT_LANES
                   : is_aggregate            ? LATPUT_AGGREGATE
                   : layout->field_count > 1 ? LATPUT_COMPLEX
                                             : LATPUT_SCALAR;
    return layout->size == 0 || layout->field_count == 0 ? "the type is empty or incomplete"
                                                         : flat.problem;
}

static gboolean points_to_const(Dwarf_Die *pointer)
{
    Dwarf_Die type = *pointer;

    while (debug_info_refers_to(&type, &type) && dwarf_tag(&type) != DW_TAG_pointer_type)
        if (dwarf_tag(&type) == DW_TAG_const_type)
            return TRUE;
    return FALSE;
}

static Type describe_pointer(const DebugTypes *types, Dwarf_Die *pointer)
{
    struct latput_type pointee, element;
    Dwarf_Die target, inner;

    if (!debug_info_type(pointer, &target))
        return type_pointer_to(NULL, points_to_const(pointer));
    inner = target;
    while (dwarf_tag(&inner) == DW_TAG_array_type && !is_vector(&inner) &&
           debug_info_type(&inner, &inner))
        continue;
    /* Plain char means bytes, whatever its sign. */
    gboolean has_element =
        g_strcmp0(dwarf_diename(&inner), "char") != 0 && !flatten(types, &inner, &element);
    Type type = type_pointer_to(has_element ? &element : NULL, points_to_const(pointer));
    type.pointee = flatten(types, &target, &pointee) ? (struct latput_type){0} : pointee;
    type.pointee_bytes = debug_info_size(&target);
    return type;
}

/* The type of DIE, which is void if it has none. */
static const char *describe(const DebugTypes *types, Dwarf_Die *die, Type *type)
{
    Dwarf_Die own;

    *type = (Type){0};
    if (!debug_info_type(die, &own))
        return NULL;
    if (dwarf_tag(&own) != DW_TAG_pointer_type)
        return flatten(types, &own, &type->layout);
    *type = describe_pointer(types, &own);
    return NULL;
}

static gboolean find_pointer(const DebugTypes *types, const char *variable, Dwarf_Die *pointer)
{
    Dwarf_Die *die = g_hash_table_lookup(types->variables, variable);
    return die && debug_info_type(die, pointer);
}

const char *debug_types_value(const DebugTypes *types, const char *variable, Type *type)
{
    Dwarf_Die pointer;

    if (!find_pointer(types, variable, &pointer))
        return "the compiler did not describe the type";
    const char *problem = describe(types, &pointer, type);
    return problem || type->layout.size > 0 ? problem : "void has no values";
}

const char *debug_types_function(const DebugTypes *types, const char *variable, FunctionType *type)
{
    Dwarf_Die function, child;

    if (!find_pointer(types, variable, &function) || !debug_info_type(&function, &function) ||
        dwarf_tag(&function) != DW_TAG_subroutine_type)
        return "the compiler does not describe it as a function";
    const char *problem = describe(types, &function, &type->result);
    type->parameter_count = 0;
    type->takes_more = !dwarf_hasattr(&function, DW_AT_prototyped);
    for (int end = dwarf_child(&function, &child); !end && !problem;
         end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_unspecified_parameters)
            type->takes_more = TRUE;
        else if (type->parameter_count == LATPUT_MAX_ARGUMENTS)
            problem = "its header declares more parameters than latput's limit";
        else
            problem = describe(types, &child, &type->parameters[type->parameter_count++]);
    return problem;
}
