#include "workload/literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_LITERAL = 255 };

/* An integer and its C type. */
struct integer {
    __int128 value;
    unsigned bits;
    gboolean is_unsigned;
};

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* One character of a quoted literal, or -1 if it is none that we know. */
static int read_character(const char **text)
{
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    int code = (unsigned char)*(*text)++;

    if (code != '\\')
        return code ? code : -1;
    if (**text && strchr(letters, **text))
        return meanings[strchr(letters, *(*text)++) - letters];
    int base = **text == 'x' ? 16 : 8, digits = 0;
    *text += base == 16;
    for (code = 0; code <= UCHAR_MAX && (base == 16 || digits < 3); digits++, ++*text) {
        int digit = g_ascii_xdigit_value(**text);
        if (digit < 0 || digit >= base)
            break;
        code = code * base + digit;
    }
    return digits > 0 && code <= UCHAR_MAX ? code : -1;
}

GString *literal_parse_string(const char *text, size_t length)
{
    g_autofree char *copy = g_strstrip(g_strndup(text, length));
    g_autoptr(GString) bytes = g_string_new(NULL);
    const char *next = copy + 1;

    if (*copy != '"')
        return NULL;
    while (*next != '"') {
        int code = read_character(&next);
        if (code < 0)
            return NULL;
        g_string_append_c(bytes, (char)code);
    }
    return next[1] ? NULL : g_steal_pointer(&bytes);
}

/* C17 6.4.4.1, for LP64. Each reader returns the end of what it read, or NULL. */
static const char *read_integer(const char *text, struct integer *integer)
{
    char *end;

    if (*text == '\'' && *++text != '\'') {
        /* Beyond ASCII, the value depends on whether char is signed. */
        *integer = (struct integer){read_character(&text), 32};
        return integer->value >= 0 && integer->value <= SCHAR_MAX && *text == '\'' ? text + 1
                                                                                   : NULL;
    }
    if (g_str_equal(text, "true") || g_str_equal(text, "false")) {
        *integer = (struct integer){*text == 't', 32};
        return text + strlen(text);
    }
    if (!g_ascii_isdigit(*text))
        return NULL;
    errno = 0;
    guint64 value = strtoull(text, &end, 0);
    gboolean is_decimal = *text != '0', has_u = g_ascii_tolower(*end) == 'u';
    end += has_u;
    gboolean is_long = g_ascii_tolower(*end) == 'l';
    end += is_long ? 1 + (end[1] == end[0]) : 0;
    if (!has_u && g_ascii_tolower(*end) == 'u')
        has_u = TRUE, end++;

    gboolean may_be_unsigned = has_u || !is_decimal;
    unsigned bits = !is_long && value <= (may_be_unsigned ? UINT_MAX : INT_MAX) ? 32 : 64;
    *integer = (struct integer){value, bits, has_u || (may_be_unsigned && value >> (bits - 1))};
    return errno ? NULL : end;
}

static gboolean parse_integer(const char *text, gboolean is_negative, Literal *literal)
{
    struct integer integer, shift;
    const char *end = read_integer(text, &integer);

    if (!end)
        return FALSE;
    if (g_str_has_prefix(skip_blanks(end), "<<")) {
        end = read_integer(skip_blanks(skip_blanks(end) + 2), &shift);
        /* What overflows is the compiler's to decide. */
        if (!end || shift.value >= integer.bits ||
            (integer.value <<= shift.value) >> (integer.bits - !integer.is_unsigned))
            return FALSE;
    }
    __int128 value = is_negative ? -integer.value : integer.value;
    if (integer.is_unsigned)
        value &= ((__int128)1 << integer.bits) - 1;
    *literal = (Literal){value, .is_bit_pattern = integer.is_unsigned || *text == '0'};
    return *end == '\0';
}

static gboolean parse_real(const char *text, size_t length, Literal *literal)
{
    gboolean is_hex = text[0] == '0' && g_ascii_tolower(text[1]) == 'x';
    char suffix = g_ascii_tolower(text[length - 1]), *end;
    /* A whole number too long for any integer type is still a number. */
    gboolean is_huge = *text != '0' && strspn(text, "0123456789") == length &&
                       !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, NULL, NULL);

    if (!(g_ascii_isdigit(*text) || *text == '.') ||
        !(is_huge || strpbrk(text, is_hex ? "pP" : ".eE")))
        return FALSE;
    *literal = (Literal){.has_long_double = suffix == 'l'};
    if (suffix == 'f')
        literal->value = strtof(text, &end);
    else if (suffix == 'l')
        literal->value = strtold(text, &end);
    else
        literal->value = strtod(text, &end);
    literal->overflows = __builtin_isinf(literal->value);
    return end + (suffix == 'f' || suffix == 'l') == text + length;
}

static gboolean parse_name(const char *text, Literal *literal)
{
    static const struct {
        const char *name;
        Literal literal;
    } names[] = {
        {"INFINITY", {INFINITY}},
        {"NAN", {NAN}},
        {"__builtin_inf()", {INFINITY}},
        {"__builtin_inff()", {INFINITY}},
        {"__builtin_nan(\"\")", {NAN}},
        {"__builtin_nanf(\"\")", {NAN}},
        {"__builtin_nans(\"\")", {NAN, .signaling_bytes = sizeof(double)}},
        {"__builtin_nansf(\"\")", {NAN, .signaling_bytes = sizeof(float)}},
    };
    size_t word = strcspn(text, " \t(");

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strncmp(text, names[i].name, word) == 0 && strcspn(names[i].name, "(") == word &&
            g_str_equal(skip_blanks(text + word), names[i].name + word)) {
            *literal = names[i].literal;
            return TRUE;
        }
    return FALSE;
}

gboolean literal_parse(const char *text, size_t length, Literal *literal)
{
    char copy[LONGEST_LITERAL + 1];

    if (length > LONGEST_LITERAL)
        return FALSE;
    memcpy(copy, text, length);
    copy[length] = '\0';
    text = skip_blanks(g_strchomp(copy));
    gboolean is_negative = *text == '-';
    text = skip_blanks(text + (is_negative || *text == '+'));

    if (*text == '\0')
        return FALSE;
    if (!parse_real(text, strlen(text), literal) && !parse_name(text, literal))
        return parse_integer(text, is_negative, literal);
    if (is_negative)
        literal->value = -literal->value;
    return TRUE;
}

gboolean literal_fits(const Literal *literal, const struct latput_field *field)
{
    latput_binary128 value = literal->value;

    if (latput_field_holds(field, value))
        return !literal->overflows;
    if (field->kind == LATPUT_SIGNED)
        return literal->is_bit_pattern && value > 0 &&
               latput_field_holds(field, value - ldexp(1, CHAR_BIT * field->size));
    return field->kind == LATPUT_UNSIGNED && value < 0 && latput_field_holds(field, -value - 1);
}

gboolean literal_store(const Literal *literal, const struct latput_field *field, void *value)
{
    if (!literal->signaling_bytes) {
        latput_field_set(field, value, literal->value);
        return TRUE;
    }
    if (literal->signaling_bytes != field->size)
        return FALSE;
    /* Any conversion would make it quiet. These are the patterns of GCC and clang. */
    guint64 bits = field->size == sizeof(float) ? 0x7fa00000 : 0x7ff4000000000000;
    bits |= (guint64)(signbit((double)literal->value) != 0) << (CHAR_BIT * field->size - 1);
    memcpy((char *)value + field->offset, &bits, field->size);
    return TRUE;
}
