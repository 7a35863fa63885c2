/* The gate, the pilot and the rounds on a scripted machine. */
#include "scripted_machine.h"

#include <glib.h>
#include <math.h>

/* A host that takes 0.5% of the time in interrupts. */
#define INTERRUPTS .interrupt_distance = 6e6
/* Busy for two thirds of every half millisecond. */
#define SIBLING .sibling_share = 0.67, .sibling_period = 1.5e6

static void test_exact(gconstpointer conditions)
{
    const struct script *script = conditions;
    struct outcome outcome = measure_script(*script);

    g_assert_cmpint(outcome.status, ==, LATPUT_DONE);
    g_assert_cmpfloat_with_epsilon(outcome.figure.cycles, 21, 1e-3);
    g_assert_true(outcome.figure.converged && !outcome.figure.kernel_time);
    g_assert_cmpfloat(outcome.seconds, <, 0.3);
    if (!script->clock_halves_at)
        g_assert_cmpfloat_with_epsilon(outcome.figure.ns, 21 / SCRIPTED_GHZ, 1e-3);
}

static void test_a_core_that_is_never_quiet(void)
{
    struct outcome outcome =
        measure_script((struct script){21, .sibling_share = 1, .sibling_period = 1});

    g_assert_false(outcome.figure.converged);
    g_assert_nonnull(strstr(outcome.figure.cause, "SMT sibling"));
    g_assert_cmpfloat(outcome.seconds, <, 3);
}

static void test_a_limit_never_loosens_as_far_as_a_sibling(void)
{
    struct outcome outcome = measure_script((struct script){21, .canary_rise = 0.3});

    g_assert_false(outcome.figure.converged);
    g_assert_nonnull(strstr(outcome.figure.cause, "SMT sibling"));
}

static void test_rounds_on_another_kind_of_core_are_dropped(void)
{
    struct outcome outcome = measure_script((struct script){21, .other_core_every = 2});

    g_assert_cmpfloat_with_epsilon(outcome.figure.cycles, 21, 1e-3);
    g_assert_true(outcome.figure.converged);
    g_assert_cmpuint(outcome.figure.rounds, ==, outcome.rounds / 2);
}

static void test_a_two_cycle_addition_is_refused(void)
{
    struct outcome outcome = measure_script((struct script){21, .multiplication_error = -1.5});

    g_assert_cmpint(outcome.status, ==, LATPUT_FAILED);
    g_assert_nonnull(strstr(outcome.error.text, "1.50 additions"));
}

static void test_kernel_time_is_not_free_with_a_pmu(void)
{
    struct outcome outcome = measure_script((struct script){21, 300, .has_pmu = true});

    g_assert_cmpfloat_with_epsilon(outcome.figure.cycles, 321, 1e-3);
    g_assert_true(outcome.figure.kernel_time);
}

static void test_a_cost_that_keeps_growing_has_no_value(void)
{
    struct outcome outcome = measure_script((struct script){21, .growth = 0.1});

    g_assert_false(outcome.figure.converged);
    g_assert_nonnull(strstr(outcome.figure.cause, "keeps changing"));
}

/* Every period costs, on average, a tenth, as much, or ten times as much as the calls do. */
static void test_periodic_cost(gconstpointer conditions)
{
    static const unsigned periods[] = {16,   25,   64,   103,   256,   559,   700,  1000,
                                       1024, 3000, 4096, 10000, 16384, 40000, 65536};

    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++)
        for (int tenths = 1; tenths <= 100; tenths *= 10) {
            struct script script = *(const struct script *)conditions;
            double mean = script.cycles * (1 + tenths / 10.0);
            script.period = periods[i];
            script.periodic_cycles = (mean - script.cycles) * periods[i];
            struct latput_figure figure = measure_script(script).figure;
            if (fabs(figure.cycles / mean - 1) > 0.03 || !figure.converged) {
                g_test_message("period %u: %.2f for %.2f, %s", periods[i], figure.cycles, mean,
                               figure.converged ? "converged" : figure.cause);
                g_test_fail();
            }
        }
}

static void test_a_periodic_cost_decides_a_verdict(void)
{
    const struct script even = {90, INTERRUPTS}, batched = {60, 0, 4096, 60 * 4096, INTERRUPTS};
    struct latput_ratio ratio = compare_scripts(even, batched).ratio;

    g_assert_cmpstr(ratio.verdict, ==, "slower");
    g_assert_cmpfloat_with_epsilon(ratio.ratio, 120.0 / 90, 0.02);
    g_assert_cmpstr(compare_scripts(batched, even).ratio.verdict, ==, "faster");
    g_assert_cmpstr(compare_scripts(batched, batched).ratio.verdict, ==, "same");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        struct script script;
    } exact[] =
        {
            {"/exact/calm", {21}},
            {"/exact/pmu", {21, .has_pmu = true}},
            {"/exact/changing-clock", {21, .clock_halves_at = 1.2e7}},
            {"/exact/interrupts", {21, INTERRUPTS}},
            {"/exact/many-interrupts", {21, .interrupt_distance = 1e6}},
            {"/exact/busy-sibling", {21, SIBLING}},
            {"/exact/busy-sibling-with-pmu", {21, .has_pmu = true, SIBLING}},
            {"/exact/light-sibling", {21, SIBLING, .sibling_is_light = true}},
            {"/exact/loosening-limit", {21, .canary_rise = 0.05}},
            {"/exact/settling-late", {21, .early_calls = 30000}},
        },
      periodic[] = {
          {"/periodic/calm", {40}},
          {"/periodic/pmu", {40, .has_pmu = true, INTERRUPTS}},
          {"/periodic/interrupts", {40, INTERRUPTS}},
          {"/periodic/sibling", {40, INTERRUPTS, .sibling_share = 0.3, .sibling_period = 2e8}},
      };

    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++)
        g_test_add_data_func(exact[i].name, &exact[i].script, test_exact);
    for (size_t i = 0; i < G_N_ELEMENTS(periodic); i++)
        g_test_add_data_func(periodic[i].name, &periodic[i].script, test_periodic_cost);
    g_test_add_func("/periodic/verdict", test_a_periodic_cost_decides_a_verdict);
    g_test_add_func("/never-quiet", test_a_core_that_is_never_quiet);
    g_test_add_func("/loosest-limit", test_a_limit_never_loosens_as_far_as_a_sibling);
    g_test_add_func("/other-core", test_rounds_on_another_kind_of_core_are_dropped);
    g_test_add_func("/second-chain", test_a_two_cycle_addition_is_refused);
    g_test_add_func("/kernel-time", test_kernel_time_is_not_free_with_a_pmu);
    g_test_add_func("/growing", test_a_cost_that_keeps_growing_has_no_value);
    return g_test_run();
}
