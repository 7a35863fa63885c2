#include "workload/type.h"

#include "base/assets.h"
#include "base/text.h"
#include "workload/syntax.h"

#include <float.h>

enum { X87_DIGITS = 64 };

#define LONG_DOUBLE_KIND (LDBL_MANT_DIG == X87_DIGITS ? LATPUT_LONG_DOUBLE : LATPUT_BINARY128)
#define INTEGER(TYPE) #TYPE, (TYPE)-1> 0 ? LATPUT_UNSIGNED : LATPUT_SIGNED, sizeof(TYPE)

/* Each name has its words in alphabetical order, and none that changes nothing. */
static const struct {
    const char *name;
    enum latput_kind kind;
    unsigned bytes;
} scalars[] = {
    {INTEGER(char)},
    {INTEGER(char signed)},
    {INTEGER(short)},
    {INTEGER(char unsigned)},
    {INTEGER(int)},
    {INTEGER(short unsigned)},
    {INTEGER(long)},
    {INTEGER(unsigned)},
    {INTEGER(long long)},
    {INTEGER(long unsigned)},
    {INTEGER(__int128)},
    {INTEGER(long long unsigned)},
    {INTEGER(int8_t)},
    {INTEGER(__int128 unsigned)},
    {INTEGER(int16_t)},
    {INTEGER(uint8_t)},
    {INTEGER(int32_t)},
    {INTEGER(uint16_t)},
    {INTEGER(int64_t)},
    {INTEGER(uint32_t)},
    {INTEGER(intptr_t)},
    {INTEGER(uint64_t)},
    {INTEGER(intmax_t)},
    {INTEGER(uintptr_t)},
    {INTEGER(ptrdiff_t)},
    {INTEGER(uintmax_t)},
    {INTEGER(ssize_t)},
    {INTEGER(size_t)},
    {INTEGER(wchar_t)},
    {"_Bool", LATPUT_BOOL, 1},
    {"bool", LATPUT_BOOL, 1},
    {"_Float16", LATPUT_BINARY16, 2},
    {"float", LATPUT_FLOAT, 4},
    {"double", LATPUT_DOUBLE, 8},
    {"double long", LONG_DOUBLE_KIND, 16},
    {"_Float128", LATPUT_BINARY128, 16},
};

struct latput_type type_repeat(const struct latput_type *part, unsigned count,
                               enum latput_form form)
{
    unsigned bytes = count * part->size;
    struct latput_type type = {form, bytes, form == LATPUT_LANES ? bytes : part->size, count};

    for (unsigned i = 0; i < count; i++)
        type.fields[i] = (struct latput_field){part->fields->kind, i * part->size, part->size,
                                               form == LATPUT_LANES ? bytes : 0};
    return type;
}

Type type_pointer_to(const struct latput_type *target, gboolean is_const)
{
    Type type = {latput_scalar_type(LATPUT_POINTER, sizeof(void *)),
                 .element = latput_scalar_type(LATPUT_UNSIGNED, 1), .points_to_const = is_const};

    if (!target || target->size == 0)
        return type;
    type.pointee = *target;
    type.pointee_bytes = target->size;
    if (target->form != LATPUT_AGGREGATE && !latput_is_pointer(target))
        type.element = *target;
    return type;
}

gboolean type_is_number(const struct latput_type *type)
{
    return type->form == LATPUT_SCALAR && type->size > 0 && !latput_is_pointer(type);
}

gboolean type_equal(const struct latput_type *a, const struct latput_type *b)
{
    return a->form == b->form && a->size == b->size && a->field_count == b->field_count &&
           memcmp(a->fields, b->fields, a->field_count * sizeof *a->fields) == 0;
}

void type_promote(struct latput_type *type)
{
    if (type_is_number(type) && type->fields->kind == LATPUT_FLOAT)
        *type = latput_scalar_type(LATPUT_DOUBLE, sizeof(double));
    else if (type_is_number(type) && !latput_is_floating(type->fields) && type->size < sizeof(int))
        *type = latput_scalar_type(LATPUT_SIGNED, sizeof(int));
}

/* Positive, finite and normal: inside the domain of most functions, and a fair divisor. */
const char *type_default_values(const struct latput_type *type)
{
    guint fields = 0, reals = 0, truths = 0;

    for (guint i = 0; i < type->field_count; i++) {
        const struct latput_field *field = &type->fields[i];
        fields += !field->is_overlay;
        reals += !field->is_overlay && latput_is_floating(field);
        truths += !field->is_overlay && field->kind == LATPUT_BOOL;
    }
    if (truths > 0)
        return truths == fields ? "bits" : "uniform(0,1)";
    return reals == fields ? "uniform(0.5,2)" : reals > 0 ? "uniform(1,2)" : "uniform(1,100)";
}

static char **vector_rules(const char *architecture)
{
    return g_strsplit(asset_text(text_format("arch/%s/vector-types.txt", architecture)), "\n", -1);
}

static gboolean find_scalar(const char *name, struct latput_type *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        if (g_str_equal(name, scalars[i].name)) {
            *type = latput_scalar_type(scalars[i].kind, scalars[i].bytes);
            return TRUE;
        }
    return FALSE;
}

static gboolean find_vector(const char *name, struct latput_type *type)
{
    g_auto(GStrv) rules = vector_rules(LATPUT_ARCH_NAME);

    for (char **rule = rules; *rule; rule++) {
        g_auto(GStrv) words = g_strsplit(*rule, " ", -1);
        if (words[0] && g_str_equal(words[0], name) && find_scalar(words[1], type)) {
            *type =
                type_repeat(type, g_ascii_strtoull(words[2], NULL, 10) / type->size, LATPUT_LANES);
            return TRUE;
        }
    }
    return FALSE;
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean take_word(GPtrArray *words, const char *word)
{
    guint index;
    return g_ptr_array_find_with_equal_func(words, word, g_str_equal, &index) &&
           g_ptr_array_remove_index(words, index);
}

/* TEXT has no star. The result is its name as the table has it. */
static char *normal_name(const char *text, gboolean *is_const, gboolean *is_complex)
{
    static const char *const idle[] = {"",           "volatile",     "restrict",
                                       "__restrict", "__restrict__", NULL};
    g_auto(GStrv) split = g_strsplit_set(text, " \t", -1);
    g_autoptr(GPtrArray) words = g_ptr_array_new();

    for (char **word = split; *word; word++)
        if (!g_strv_contains(idle, *word))
            g_ptr_array_add(words, *word);
    *is_const = take_word(words, "const");
    *is_complex = take_word(words, "_Complex") || take_word(words, "complex");
    if (syntax_mentions(text, "short") || syntax_mentions(text, "long") ||
        syntax_mentions(text, "unsigned") || syntax_mentions(text, "signed"))
        take_word(words, "int");
    if (!syntax_mentions(text, "char") && take_word(words, "signed") && words->len == 0)
        g_ptr_array_add(words, "int");
    g_ptr_array_sort(words, by_text);
    g_ptr_array_add(words, NULL);
    return g_strjoinv(" ", (char **)words->pdata);
}

gboolean type_find_standard(const char *text, Type *type)
{
    g_auto(GStrv) levels = g_strsplit(text, "*", -1);
    gboolean is_const, is_complex;
    g_autofree char *name = normal_name(*text ? levels[0] : "", &is_const, &is_complex);

    *type = (Type){0};
    if (!g_str_equal(name, "void") && !find_scalar(name, &type->layout) &&
        !find_vector(name, &type->layout))
        return FALSE;
    if (is_complex && !(type_is_number(&type->layout) && latput_is_floating(type->layout.fields)))
        return FALSE;
    if (is_complex)
        type->layout = type_repeat(&type->layout, 2, LATPUT_COMPLEX);
    for (char **level = levels + 1; *level; level++) {
        *type = type_pointer_to(&type->layout, is_const);
        /* Plain char means bytes, whatever its sign. */
        if (g_str_equal(name, "char"))
            type->element.fields->kind = LATPUT_UNSIGNED;
        g_autofree char *rest = normal_name(*level, &is_const, &is_complex);
        if (*rest || is_complex)
            return FALSE;
    }
    return TRUE;
}

char **type_vector_flags(const char *text, const char *architecture)
{
    g_auto(GStrv) rules = vector_rules(architecture);
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();

    for (char **rule = rules; *rule; rule++) {
        g_auto(GStrv) words = g_strsplit(*rule, " ", -1);
        if (**rule == '#' || g_strv_length(words) <= 3 ||
            !g_regex_match_simple(words[0], text, G_REGEX_RAW, 0))
            continue;
        for (char **flag = words + 3; *flag; flag++)
            g_strv_builder_add(flags, *flag);
    }
    return g_strv_builder_end(flags);
}
