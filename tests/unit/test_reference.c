/* Published figures, the readers of tables, and which forms a row describes. Nothing is timed. */
#include "base/assets.h"
#include "insn/isa.h"
#include "insn/published.h"
#include "insn/readers.h"

#define HEADER "Instruction,Operands,Latency,Reciprocal throughput\n"

static gboolean agrees(const char *text, double cycles)
{
    Published figure;
    g_assert_true(published_parse(text, &figure));
    return published_agrees(&figure, cycles);
}

static void test_agreement(void)
{
    static const struct {
        const char *text;
        double low, high;
    } cases[] = {
        {"3", 2.85, 3.15},     {"0.33", 0.3085, 0.3515},  {"0,33", 0.3085, 0.3515},
        {"0.5", 0.425, 0.575}, {"9 - 17", 8.55, 17.85},   {"~65", 61.75, 68.25},
        {"5?", 4.75, 5.25},    {"1/3", 0.31667, 0.35000}, {"< 1", 0, 1.05},
        {"0", 0, 0.005},       {"3.0", 2.85, 3.15},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(agrees(cases[i].text, cases[i].low + 1e-4));
        g_assert_true(agrees(cases[i].text, cases[i].high - 1e-4));
        g_assert_true(cases[i].low == 0 || !agrees(cases[i].text, cases[i].low - 1e-4));
        g_assert_false(agrees(cases[i].text, cases[i].high + 1e-4));
    }
}

static void test_not_figures(void)
{
    static const char *const texts[] = {"",    "2n",  "< 1n",   "1/32B", "20+b",   "1/0",
                                        "5-3", "1e3", "02-Jan", "-1",    "42,000", "1/2/2025"};
    Published figure;

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_false(published_parse(texts[i], &figure));
}

static char *random_text(GRand *random, const char *alphabet, int most)
{
    int length = g_rand_int_range(random, 1, most);
    char *text = g_malloc0(length + 1);

    for (int i = 0; i < length; i++)
        text[i] = alphabet[g_rand_int_range(random, 0, (int)strlen(alphabet))];
    return text;
}

static void test_a_figure_agrees_with_its_own_ends(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 20000; i++) {
        g_autofree char *text = random_text(random, "0123456789.,-/<~? n", 8);
        Published figure;
        if (published_parse(text, &figure)) {
            g_assert_true(published_agrees(&figure, figure.low));
            g_assert_true(published_agrees(&figure, figure.high));
            g_assert_false(published_agrees(&figure, 2 * figure.high + 1));
        }
    }
}

static void test_quoted_cells_survive_any_delimiter(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int i = 0; i < 300; i++) {
        g_autofree char *operands = random_text(random, "rxm/,;[]", 12);
        g_autofree char *text =
            g_strdup_printf("title\n\nInstruction|Operands|Latency|Reciprocal throughput\n"
                            "ADD|\"%s\"|%d|\n",
                            operands, i);
        g_strdelimit(text, "|", ",;\t"[i % 3]);
        g_autoptr(Reference) reference = reference_from_text("sheet.csv", text, NULL);
        const ReferenceRow *row = reference->rows->pdata[0];
        g_assert_cmpuint(row->number, ==, 4);
        g_assert_cmpstr(row->operands, ==, operands);
        g_assert_cmpint(g_ascii_strtoll(row->figures[REFERENCE_LATENCY], NULL, 10), ==, i);
    }
}

static void test_unquoted_operands_are_not_misread(void)
{
    g_autoptr(Reference) reference =
        reference_from_text("sheet.csv", HEADER "SUB,r,r,1,0.25", NULL);
    const ReferenceRow *row = reference->rows->pdata[0];
    g_assert_nonnull(row->skipped);
}

/* The forms that the first row of CSV describes, in legacy encodings only. */
static char *forms_of(IsaMatcher *matcher, const char *csv)
{
    g_autofree char *text = g_strconcat(HEADER, csv, ",1,1", NULL);
    g_autoptr(Reference) reference = reference_from_text("sheet.csv", text, NULL);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    GString *names = g_string_new(NULL);

    isa_match(matcher, reference->rows->pdata[0], forms);
    for (guint i = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        if (*form->name != 'v')
            g_string_append_printf(names, "%.*s ", (int)strcspn(form->name, " "), form->name);
    }
    return g_strchomp(g_string_free(names, FALSE));
}

static gboolean has_sheets(void)
{
    if (!isa_references_for("zen3").sheet)
        g_test_skip("the published tables are not for this architecture");
    return !g_test_failed();
}

static void test_shorthand(void)
{
    static const char *const cases[][2] = {
        {"\"ADD, SUB\",\"r32/64,r\"", "add add sub sub"},
        {"MOVSS/D,\"x,x\"", "movss movsd"},
        {"CVT(T) PS2DQ,\"v,v\"", "cvtps2dq cvttps2dq"},
        {"\"PADD/SUB(S,US) B/W\",\"x,x / y,y,y\"",
         "paddb paddw psubb psubw paddsb paddsw psubsb psubsw paddusb paddusw psubusb psubusw"},
        {"PMIN/MAX SB/SW UB,\"v,v,v\"", "pminsb pminsw pmaxsb pmaxsw pminub pmaxub"},
        {"ADDSS/D PS/D,\"x,x\"", "addss addsd addps addpd"},
        {"PUNPCKH/LBW/WD,\"v,v\"", "punpckhbw punpckhwd punpcklbw punpcklwd"},
        {"PSLLW,\"v,v,i\"", "psllw"},
        {"SHL,\"r64,i/CL\"", "shl shl"},
        {"ADD,\"x,x\"", ""},
    };

    if (!has_sheets())
        return;
    g_autoptr(GPtrArray) catalogue = isa_catalogue();
    g_autoptr(IsaMatcher) matcher = isa_matcher_new(catalogue);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *names = forms_of(matcher, cases[i][0]);
        g_assert_cmpstr(names, ==, cases[i][1]);
    }
}

/* Most of these cores are not at hand, so a slip in their files would otherwise go unseen. */
static void test_built_in_rows_name_forms(void)
{
    static const char *const cores[] = {"zen2", "zen3", "zen4", "zen5", "skylake", "ice-lake"};

    if (!has_sheets())
        return;
    g_autoptr(GPtrArray) catalogue = isa_catalogue();
    g_autoptr(IsaMatcher) matcher = isa_matcher_new(catalogue);
    for (size_t core = 0; core < G_N_ELEMENTS(cores); core++) {
        const char *asset = isa_references_for(cores[core]).built_in;
        g_autoptr(Reference) reference = reference_from_csv(asset, asset_text(asset), NULL);
        g_assert_cmpuint(reference->rows->len, >=, 20);
        for (guint i = 0; i < reference->rows->len; i++) {
            g_autoptr(GPtrArray) forms = g_ptr_array_new();
            g_assert_null(isa_match(matcher, reference->rows->pdata[i], forms));
            g_assert_false(((Form *)forms->pdata[0])->calibrates);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/published/agreement", test_agreement);
    g_test_add_func("/published/not-figures", test_not_figures);
    g_test_add_func("/published/own-ends", test_a_figure_agrees_with_its_own_ends);
    g_test_add_func("/csv/delimiters", test_quoted_cells_survive_any_delimiter);
    g_test_add_func("/csv/unquoted", test_unquoted_operands_are_not_misread);
    g_test_add_func("/match/shorthand", test_shorthand);
    g_test_add_func("/match/built-in", test_built_in_rows_name_forms);
    return g_test_run();
}
