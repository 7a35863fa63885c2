/* Literals, formulas and standard types, held against libc and against this file's compiler. */
#include "workload/formula.h"
#include "workload/literal.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 20000 };

static guint64 random_word(GRand *chance)
{
    return (guint64)g_rand_int(chance) << 32 | g_rand_int(chance);
}

static gboolean convert(const char *text, const char *type_name, void *value)
{
    Literal literal;
    Type type;

    g_assert_true(type_find_standard(type_name, &type));
    g_assert_true(literal_parse(text, strlen(text), &literal));
    return literal_fits(&literal, type.layout.fields) &&
           literal_store(&literal, type.layout.fields, value);
}

/* The compiler converts the same text. */
#define AGREES(TYPE, ...)                                              \
    G_STMT_START                                                       \
    {                                                                  \
        static const TYPE expected = (TYPE)(__VA_ARGS__);              \
        TYPE got;                                                      \
        g_assert_true(convert(#__VA_ARGS__, #TYPE, &got));             \
        g_assert_cmpmem(&got, sizeof got, &expected, sizeof expected); \
    }                                                                  \
    G_STMT_END

static void test_as_the_compiler_does(void)
{
    AGREES(long, -0x80000000);
    AGREES(long, -2147483648);
    AGREES(long, -1U);
    AGREES(long, 0777);
    AGREES(long, 1L << 40);
    AGREES(int, 0xffffffff);
    AGREES(int, 1U << 31);
    AGREES(int, 1e6);
    AGREES(unsigned long, -1);
    AGREES(unsigned long, 18446744073709551615ULL);
    AGREES(char, '\n');
    AGREES(char, '\x41');
    AGREES(char, '\'');
    AGREES(bool, true);
    AGREES(double, -0);
    AGREES(double, -0.0);
    AGREES(double, 0.1F);
    AGREES(double, .5e-1);
    AGREES(double, 0x1e);
    AGREES(double, 0x1.fp-1074);
    AGREES(double, -__builtin_inf());
    AGREES(double, -__builtin_nan(""));
    AGREES(double, __builtin_nans(""));
    AGREES(float, __builtin_nansf(""));
    AGREES(float, 16777217);
    /* Rounded twice, by way of double; and once. */
    AGREES(float, 1.00000005960464477539062500001);
    AGREES(float, 1.00000005960464477539062500001F);
}

static void test_what_is_left_to_the_compiler(void)
{
    static const char *const texts[] = {"",
                                        "-",
                                        "M_PI",
                                        "1+1",
                                        "1.2.3",
                                        "08",
                                        "0x",
                                        "1e",
                                        "1f",
                                        "0x1.8",
                                        "1 << 31",
                                        "1lL",
                                        "''",
                                        "'ab'",
                                        "'\\q'",
                                        "- -1",
                                        "inf",
                                        "1.0ff",
                                        "1 2",
                                        "1uu",
                                        "'\\377'",
                                        "NANO",
                                        "0x1ffffffffffffffff"};
    Literal literal;

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (literal_parse(texts[i], strlen(texts[i]), &literal))
            g_error("'%s' was taken for a literal", texts[i]);
}

static void test_reals_are_strtods(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (int run = 0; run < RUNS; run++) {
        guint64 bits = random_word(chance);
        double number, got;
        float narrow;
        memcpy(&number, &bits, sizeof number);
        if (!isfinite(number))
            continue;
        int digits = g_rand_int_range(chance, 0, 25);
        g_autofree char *text = g_strdup_printf(run % 2 ? "%.*e" : " %+.*a ", digits, number);
        number = strtod(text, NULL);
        g_assert_cmpint(convert(text, "double", &got), ==, isfinite(number));
        g_assert_true(!isfinite(number) || got == number);
        g_assert_cmpint(convert(text, "float", &narrow), ==, isfinite((float)number));
        g_assert_true(!isfinite((float)number) || narrow == (float)number);
    }
}

static void test_integers_fit_or_are_refused(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);

    for (int run = 0; run < RUNS; run++) {
        gint64 number = (gint64)random_word(chance) >> g_rand_int_range(chance, 0, 64), wide;
        g_autofree char *text =
            g_strdup_printf("%" G_GINT64_FORMAT "%s", number, run % 2 ? "" : "LL");
        gint16 small;
        guint16 natural;
        g_assert_true(convert(text, "int64_t", &wide) && wide == number);
        g_assert_cmpint(convert(text, "short", &small), ==, number == (gint16)number);
        g_assert_true(number != (gint16)number || small == number);
        g_assert_cmpint(convert(text, "unsigned short int", &natural), ==,
                        number >= -65536 && number < 65536);
        g_assert_true(number < -65536 || number >= 65536 || natural == (guint16)number);
    }
}

static void test_strings_survive_escaping(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(3);

    for (int run = 0; run < RUNS / 10; run++) {
        char bytes[12] = "";
        for (int i = g_rand_int_range(chance, 0, sizeof bytes); i-- > 0;)
            bytes[i] = (char)g_rand_int_range(chance, 1, 256);
        g_autofree char *escaped = g_strescape(bytes, NULL),
                        *text = g_strdup_printf(" \"%s\"", escaped);
        g_autoptr(GString) parsed = literal_parse_string(text, strlen(text));
        g_assert_cmpstr(parsed->str, ==, bytes);
        g_assert_null(literal_parse_string(text, strlen(text) - 1));
    }
}

static void test_formulas(void)
{
    static const struct {
        const char *text;
        double factor, constant;
    } linear[] = {{"n", 1, 0},
                  {"4*n + 1", 4, 1},
                  {"64 - n * 2 * 3", -6, 64},
                  {"n+n-0x10", 2, -16},
                  {"64<<20", 0, 64 << 20}};
    static const char *const others[] = {"n*n", "n+m", "n/2", "2*(n+1)", "1<<4+n",
                                         "x",   "n*",  "n+",  "size",    "2*-n"};
    const struct latput_type whole = latput_scalar_type(LATPUT_UNSIGNED, 8),
                             real = latput_scalar_type(LATPUT_DOUBLE, 8);
    const struct latput_member members[] = {{"n", 0, &whole}, {"m", 8, &whole}, {"x", 16, &real}};
    const struct latput_signature signature = {members, 3, 3};
    struct latput_formula formula;

    for (size_t i = 0; i < G_N_ELEMENTS(linear); i++) {
        g_assert_true(formula_parse(linear[i].text, &signature, &formula));
        g_assert_true(formula.factor == linear[i].factor && formula.constant == linear[i].constant);
        g_assert_true(formula.member == (linear[i].factor ? members : NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (formula_parse(others[i], &signature, &formula))
            g_error("'%s' was taken for linear", others[i]);
}

#define IS_STANDARD(TYPE)                                                                 \
    g_assert_true(type_find_standard(#TYPE, &type) && type.layout.size == sizeof(TYPE) && \
                  type.layout.alignment == _Alignof(TYPE))

static void test_standard_types(void)
{
    Type type;

    IS_STANDARD(long unsigned int long);
    IS_STANDARD(signed);
    IS_STANDARD(const signed short int);
    IS_STANDARD(unsigned __int128);
    IS_STANDARD(long double);
    IS_STANDARD(_Complex float);
    IS_STANDARD(const float *restrict);
    g_assert_true(type.points_to_const && type.element.fields->kind == LATPUT_FLOAT);
    IS_STANDARD(const char **);
    g_assert_true(!type.points_to_const && latput_is_pointer(&type.pointee));
    g_assert_false(type_find_standard("struct point *", &type));
    g_assert_false(type_find_standard("long float", &type));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compiler", test_as_the_compiler_does);
    g_test_add_func("/others", test_what_is_left_to_the_compiler);
    g_test_add_func("/reals", test_reals_are_strtods);
    g_test_add_func("/integers", test_integers_fit_or_are_refused);
    g_test_add_func("/strings", test_strings_survive_escaping);
    g_test_add_func("/formulas", test_formulas);
    g_test_add_func("/types", test_standard_types);
    return g_test_run();
}
