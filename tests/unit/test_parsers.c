/* Seeded property tests of the readers of workloads. */
#include "workload/inputs_file.h"
#include "workload/operand.h"
#include "workload/suite_file.h"
#include "workload/sweep.h"
#include "workload/values_file.h"

enum { RUNS = 2000 };

#define PICK(chance, list) ((list)[g_rand_int_range(chance, 0, G_N_ELEMENTS(list))])

static void test_prototypes_keep_their_parameters(void)
{
    static const struct {
        const char *before, *after;
        gboolean is_pointer;
    } shapes[] = {{"double ", "", FALSE},
                  {"unsigned long long ", "", FALSE},
                  {"const uint8_t *restrict ", "", TRUE},
                  {"struct point ", "", FALSE},
                  {"float ", "[4]", TRUE},
                  {"int (*", ")(int, char)", TRUE},
                  {"const size_t ", "", FALSE},
                  {"char**", "", TRUE}};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (int run = 0; run < RUNS; run++) {
        g_autoptr(GString) text = g_string_new("extern const char *name (");
        int count = g_rand_int_range(chance, 0, 7), kinds[6], named[6];
        for (int i = 0; i < count; i++) {
            kinds[i] = g_rand_int_range(chance, 0, G_N_ELEMENTS(shapes));
            named[i] = g_rand_boolean(chance);
            g_string_append_printf(text, "%s%s%.*s%.*d%s", i ? " ,\t" : "", shapes[kinds[i]].before,
                                   named[i], "p", named[i], named[i] * (i + 1),
                                   shapes[kinds[i]].after);
        }
        g_string_append(text, run % 2 ? ");" : ")");
        g_autoptr(Prototype) prototype = prototype_parse(text->str, origin_new("test", 0), NULL);
        g_assert_cmpstr(prototype->name, ==, "name");
        g_assert_cmpstr(prototype->result, ==, "const char *");
        g_assert_cmpint(prototype->parameters->len, ==, count);
        for (int i = 0; i < count; i++) {
            g_autofree char *name = g_strdup_printf(named[i] ? "p%d" : "arg%d", i + 1);
            g_assert_cmpstr(prototype_parameter(prototype, i)->name, ==, name);
            g_assert_cmpint(strchr(prototype_parameter(prototype, i)->before, '*') != NULL, ==,
                            shapes[kinds[i]].is_pointer);
        }
    }
}

static void test_rows_survive_comments_and_spacing(void)
{
    static const char *const values[] = {"1",           "-0x1.8p+3f", "f(1, 2)",
                                         "\"a,#\\\"\"", "'#'",        "{1, 2}"};
    static const char *const noise[] = {"", "", "\n", "# it's a (comment\n", "   \t\n", ",,\n"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);

    for (int run = 0; run < RUNS; run++) {
        g_autoptr(Workload) workload = workload_new("f");
        g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
        GString *text = g_string_new("##args : int:<int*>:int\n");
        for (int i = g_rand_int_range(chance, 1, 6); i > 0; i--) {
            char *row = g_strconcat(PICK(chance, values), " , ", PICK(chance, values), NULL);
            g_ptr_array_add(rows, row);
            g_string_append_printf(text, "%s  %s%s\n", PICK(chance, noise), row,
                                   i % 2 ? " # why" : ",");
        }
        workload->file = g_strdup("f-inputs");
        workload->text = g_string_free(text, FALSE);
        g_assert_true(inputs_file_parse(workload, NULL));
        const GArray *parsed = ((Variant *)workload->variants->pdata[0])->rows;
        g_assert_cmpuint(parsed->len, ==, rows->len);
        for (guint i = 0; i < rows->len; i++)
            g_assert_cmpstr(g_array_index(parsed, Row, i).values, ==, rows->pdata[i]);
    }
}

static void test_values_keep_their_value(void)
{
    static const char *const formats[] = {"%.17g\n", "%a\n", " %+.17e ;\n", "\"%.17g\"\n"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(3);

    for (int run = 0; run < RUNS; run++) {
        double number = g_rand_double_range(chance, -1e6, 1e6);
        g_autofree char *line = g_strdup_printf(PICK(chance, formats), number);
        g_autofree char *text = g_strconcat("heading\n", line, line, NULL);
        guint count = 0;
        g_autofree char **values = values_file_parse(text, "test", &count, NULL);
        g_assert_cmpuint(count, ==, 2);
        g_assert_cmpfloat(g_ascii_strtod(values[1], NULL), ==, number);
    }
}

static void test_ladders_rise_from_end_to_end(void)
{
    g_autoptr(Workload) workload = workload_open("void f(size_t n)", NULL);
    g_autoptr(GRand) chance = g_rand_new_with_seed(4);

    for (int run = 0; run < RUNS / 10; run++) {
        gint64 low = g_rand_int_range(chance, 0, 100),
               high = low + g_rand_int_range(chance, 0, 100000), size = -1;
        g_autofree char *text =
            g_strdup_printf("n=%d..%d%s", (int)low, (int)high, run % 2 ? "/9" : "");
        g_autoptr(GPtrArray) points = sweep_points(text, workload, NULL);
        for (guint i = 0; i < points->len; i++) {
            gint64 next = g_ascii_strtoll(((Spec *)points->pdata[i])->text, NULL, 10);
            g_assert_true(i == 0 ? next == low : next > size);
            size = next;
        }
        g_assert_cmpint(size, ==, high);
    }
}

/* Whatever the text, a reader gives either a value or a message. */
static void test_scraps(void)
{
    static const char *const scraps[] = {
        "x", "=",  "(", ")",       ",",     "[",        "]",       "{", "}", "*",   "\"", "'", "\\",
        " ", "..", "1", "buffer(", "fill=", "uniform(", "double ", "<", ">", "...", ":",  "/"};
    g_autoptr(Workload) known = workload_open("void f(int x)", NULL);
    g_autoptr(GRand) chance = g_rand_new_with_seed(5);

    for (int run = 0; run < 5 * RUNS; run++) {
        g_autoptr(GString) text = g_string_new(run % 2 ? "x=" : "int f(");
        GError *errors[3] = {NULL};
        for (int i = g_rand_int_range(chance, 0, 8); i > 0; i--)
            g_string_append(text, PICK(chance, scraps));
        g_string_append(text, run % 4 < 2 ? ")" : "");
        g_autoptr(Prototype) prototype =
            prototype_parse(text->str, known->prototype->origin, &errors[0]);
        g_autoptr(Spec) spec = spec_parse(text->str, known->prototype->origin, NULL, &errors[1]);
        g_autoptr(GPtrArray) points = sweep_points(text->str, known, &errors[2]);
        g_assert_true(!prototype != !errors[0] && !spec != !errors[1] && !points != !errors[2]);
        for (int i = 0; i < 3; i++)
            g_clear_error(&errors[i]);
    }
}

static void test_suites_keep_their_lines(void)
{
    static const char *const noise[] = {"", "  ", "# a = b", "; [c]", "\t#"},
                             *const gaps[] = {"", " ", " \t"},
                             *const values[] = {"x=1", "a = b", "c='\\n'", "[1]", "f(#);", "é"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(6);

    for (int run = 0; run < 300; run++) {
        g_autoptr(GString) text = g_string_new(NULL);
        Setting wanted[8];
        for (guint i = 0; i < G_N_ELEMENTS(wanted); i++) {
            wanted[i] = (Setting){"arg", PICK(chance, values), {.line = 2 * i + 2}};
            g_string_append_printf(text, "%s\n%sArg%s=%s%s%s\n",
                                   i == 3 ? "[one]" : PICK(chance, noise), PICK(chance, gaps),
                                   PICK(chance, gaps), PICK(chance, gaps), wanted[i].value,
                                   PICK(chance, gaps));
        }
        g_autoptr(GPtrArray) sections = suite_file_parse(text->str, "suite", NULL);
        const GArray *settings = sections_find(sections, "one")->settings;
        g_assert_cmpuint(settings->len, ==, G_N_ELEMENTS(wanted));
        for (guint i = 0; i < settings->len; i++) {
            const Setting *got = &g_array_index(settings, Setting, i);
            g_assert_cmpstr(got->key, ==, wanted[i].key);
            g_assert_cmpstr(got->value, ==, wanted[i].value);
            g_assert_cmpuint(got->origin.line, ==, wanted[i].origin.line);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prototypes", test_prototypes_keep_their_parameters);
    g_test_add_func("/rows", test_rows_survive_comments_and_spacing);
    g_test_add_func("/values", test_values_keep_their_value);
    g_test_add_func("/ladders", test_ladders_rise_from_end_to_end);
    g_test_add_func("/suites", test_suites_keep_their_lines);
    g_test_add_func("/scraps", test_scraps);
    return g_test_run();
}
