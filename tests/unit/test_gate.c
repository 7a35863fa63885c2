/* The paired gate's rules, on scripted attempts. */
#include "report/gate.h"

#define LIMIT 1.01

struct ratio {
    double value, half_width;
};

static json_t *attempt_of(struct ratio ratio, gboolean is_at_floor)
{
    return json_pack("[{}, {s:{s:b}, s:{s:{s:f, s:f, s:f}}}]", "reciprocal-throughput", "at-floor",
                     is_at_floor, "versus", "reciprocal-throughput", "ratio", ratio.value, "low",
                     ratio.value - ratio.half_width, "high", ratio.value + ratio.half_width);
}

/* The gate must ask for exactly those RATIOS. */
static void expect(const char *verdict, gboolean is_at_floor, const struct ratio *ratios,
                   size_t count)
{
    json_auto_t *attempts = json_array();

    for (size_t i = 0; i < count; i++) {
        json_array_append_new(attempts, attempt_of(ratios[i], is_at_floor));
        g_assert_cmpint(gate_judge(attempts, LIMIT), ==, i + 1 < count);
    }
    const json_t *last = json_array_get(json_array_get(attempts, json_array_size(attempts) - 1), 1);
    g_assert_cmpstr(json_string_value(json_object_get(json_object_get(last, "gate"), "verdict")),
                    ==, verdict);
    g_assert_cmpint(gate_is_tripped(last), ==, g_str_equal(verdict, "tripped"));
}

#define EXPECT(VERDICT, ...)                              \
    expect(VERDICT, FALSE, (struct ratio[]){__VA_ARGS__}, \
           G_N_ELEMENTS(((struct ratio[]){__VA_ARGS__})))

static void test_rules(void)
{
    const struct ratio same = {1, 0.005}, slower = {1.02, 0.005}, wide = {1, 0.05},
                       wide_and_high = {1.03, 0.05};

    EXPECT("passed", same);
    EXPECT("passed", slower, slower, same);
    EXPECT("passed", wide, same);
    EXPECT("tripped", slower, slower, slower);
    EXPECT("tripped", wide, slower, wide_and_high, slower, slower);
    EXPECT("unsettled", wide, wide);
    EXPECT("unsettled", slower, wide, wide, slower, wide_and_high);
    expect("passed", TRUE, &slower, 1);
}

static void test_another_path(void)
{
    for (int is_far = 0; is_far < 2; is_far++) {
        const double ratio = is_far ? 2 : 1.2;
        json_auto_t *attempts = json_array();
        do
            json_array_append_new(
                attempts,
                json_pack("[{s:{s:s, s:f}}, {s:{s:s, s:f}, s:{s:{s:f, s:f, s:f}}}]", "latency",
                          "link", "a", "cycles", 20.0, "latency", "link", "b", "systematic", 4.0,
                          "versus", "latency", "ratio", ratio, "low", ratio, "high", ratio));
        while (gate_judge(attempts, LIMIT));
        g_assert_cmpint(gate_is_tripped(json_array_get(
                            json_array_get(attempts, json_array_size(attempts) - 1), 1)),
                        ==, is_far);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gate/rules", test_rules);
    g_test_add_func("/gate/paths", test_another_path);
    return g_test_run();
}
