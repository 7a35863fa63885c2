/* The estimator and the stopping rule, by simulation. */
#include "lib/stats/estimate.h"
#include "measure/trial.h"

#include <glib.h>
#include <math.h>

enum { RUNS = 600 };

static double normal(GRand *chance)
{
    return sqrt(-2 * log(1 - g_rand_double(chance))) * cos(2 * M_PI * g_rand_double(chance));
}

static void test_student_t(void)
{
    /* From the tables of Student's distribution. */
    static const double table[][3] = {{1, 12.706, 63.657},
                                      {2, 4.303, 9.925},
                                      {3, 3.182, 5.841},
                                      {5, 2.571, 4.032},
                                      {30, 2.042, 2.750}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        for (int level = 0; level < 2; level++)
            g_assert_cmpfloat_with_epsilon(
                latput_student_t((size_t)table[i][0], level) / table[i][1 + level], 1, 0.01);
}

static void test_estimate_follows_scale_and_ignores_outliers(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (int run = 0; run < RUNS; run++) {
        double values[40], moved[40], scale = g_rand_double_range(chance, 0.1, 50);
        size_t count = g_rand_int_range(chance, 5, 41);
        for (size_t i = 0; i < count; i++)
            values[i] = normal(chance);
        struct latput_estimate plain =
            latput_estimate(values, count, LATPUT_TRIM, LATPUT_95_PERCENT);
        for (size_t i = 0; i < count; i++)
            moved[count - 1 - i] = i == count - 1 ? 1e9 : 7 + scale * values[i];
        struct latput_estimate other =
            latput_estimate(moved, count, LATPUT_TRIM, LATPUT_95_PERCENT);
        g_assert_cmpfloat_with_epsilon(other.value, 7 + scale * plain.value, 1e-9);
        g_assert_cmpfloat_with_epsilon(other.half_width, scale * plain.half_width, 1e-9);
    }
}

static struct latput_timebase quiet_base = {.canary_limit = 1};
static const struct latput_goal goal = {0.01, LATPUT_MIN_ROUNDS, &quiet_base, NULL};

static void add_round(struct latput_trial *trial, double cycles)
{
    struct latput_round round = {{.ghz = 3, .canary = 0.2}, {{.calls = 1, .cycles = cycles}}};
    struct latput_error error;

    trial->schedule = (struct latput_schedule){{latput_recipe(LATPUT_THROUGHPUT, NULL, 0)}, 1, 1};
    g_assert_true(latput_trial_add(trial, &round, &quiet_base, &error));
    latput_trial_review(trial, &goal, false);
}

/* Stopping when the interval happens to be narrow must not make it a liar. */
static void test_coverage_under_the_stopping_rule(gconstpointer noise)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    int covered = 0, within_precision = 0;

    for (int run = 0; run < RUNS; run++) {
        struct latput_trial trial = {0};
        do
            add_round(&trial, 100 + *(const double *)noise * normal(chance) +
                                  (g_rand_double(chance) < 0.02 ? 50 : 0));
        while (latput_trial_wanted(&trial, false));
        g_assert_cmpuint(trial.figures->rounds, >=, LATPUT_MIN_ROUNDS);
        g_assert_cmpfloat(trial.figures->high - trial.figures->cycles, <=,
                          0.01 * trial.figures->cycles);
        covered += trial.figures->low <= 100 && 100 <= trial.figures->high;
        within_precision += fabs(trial.figures->cycles - 100) <= 1;
        latput_history_free(&trial.history);
    }
    g_assert_cmpint(covered, >=, 0.9 * RUNS);
    g_assert_cmpint(within_precision, >=, 0.92 * RUNS);
}

static void test_two_modes_are_shown(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(3);
    struct latput_trial two = {0}, one = {0};

    for (int i = 0; i < 40; i++) {
        add_round(&two, 15 + i % 2 + 0.02 * normal(chance));
        add_round(&one, 15 + 0.5 * normal(chance));
    }
    g_assert_cmpfloat_with_epsilon(two.figures->modes[0], 15, 0.05);
    g_assert_cmpfloat_with_epsilon(two.figures->modes[1], 16, 0.05);
    g_assert_cmpfloat_with_epsilon(two.figures->cycles, 15.5, 0.1);
    g_assert_cmpfloat(one.figures->modes[1], ==, 0);
    latput_history_free(&two.history);
    latput_history_free(&one.history);
}

static const char *verdict_on(double true_ratio, GRand *chance)
{
    struct latput_trial base = {0}, other = {0};
    struct latput_ratio ratio = {0};

    while (!ratio.converged) {
        double shared = 100 + 3 * normal(chance);
        add_round(&base, shared + 0.5 * normal(chance));
        add_round(&other, true_ratio * shared + 0.5 * normal(chance));
        if (base.history.count % LATPUT_MIN_ROUNDS != 0)
            continue;
        latput_trial_review(&base, &goal, true);
        latput_trial_review(&other, &goal, true);
        ratio = latput_ratio_of(
            (struct latput_side){&other.history, other.schedule.recipes, other.figures},
            (struct latput_side){&base.history, base.schedule.recipes, base.figures}, &goal);
    }
    latput_history_free(&base.history);
    latput_history_free(&other.history);
    return ratio.verdict;
}

static void test_verdicts(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(4);
    int same = 0;

    for (int run = 0; run < 100; run++) {
        const char *verdict = verdict_on(1, chance);
        g_assert_true(g_str_equal(verdict, "same") || g_str_equal(verdict, "inconclusive"));
        same += g_str_equal(verdict, "same");
        g_assert_cmpstr(verdict_on(1.03, chance), ==, "slower");
        g_assert_cmpstr(verdict_on(0.97, chance), ==, "faster");
    }
    g_assert_cmpint(same, >=, 90);
}

int main(int argc, char **argv)
{
    static const double noises[] = {0.3, 1.5, 5};

    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/student-t", test_student_t);
    g_test_add_func("/estimate", test_estimate_follows_scale_and_ignores_outliers);
    g_test_add_data_func("/coverage/calm", &noises[0], test_coverage_under_the_stopping_rule);
    g_test_add_data_func("/coverage/borderline", &noises[1], test_coverage_under_the_stopping_rule);
    g_test_add_data_func("/coverage/noisy", &noises[2], test_coverage_under_the_stopping_rule);
    g_test_add_func("/modes", test_two_modes_are_shown);
    g_test_add_func("/verdicts", test_verdicts);
    return g_test_run();
}
