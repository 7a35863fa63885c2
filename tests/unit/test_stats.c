/* Estimates, the stopping rule, links and verdicts, on made-up rounds. */
#include "lib/experiment/rounds.h"
#include "lib/stats/thresholds.h"

#include <glib.h>
#include <math.h>

enum { RUNS = 600, ROUNDS = 40 };

static const struct latput_goal goal = {0.01, LATPUT_MIN_ROUNDS};
static const struct latput_timebase base = {.canary_limits = {1, 1}};
static const struct latput_events no_events;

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

static void set_cost(struct latput_round *round, int loop, double cycles)
{
    round->conditions = (struct latput_conditions){3, {0.5, 0.5}, 3};
    round->costs[loop] = (struct latput_cost){1, {cycles}, {cycles}, 1};
}

/* The scatter of rounds about a true cost of 100. */
struct noise {
    double own;
    double shared;      /* by rivals, and by rounds near in time */
    double correlation; /* of that part, from one round to the next */
};

static struct simulation {
    GRand *chance;
    struct noise noise;
    double state, costs[2];
} simulation;

static bool simulate_round(struct latput_measurement_set *set, size_t first)
{
    const struct noise *noise = &simulation.noise;

    (void)first;
    simulation.state = noise->correlation * simulation.state +
                       sqrt(1 - pow(noise->correlation, 2)) * normal(simulation.chance);
    for (size_t i = 0; i < set->count; i++) {
        struct latput_reply *reply = &set->members[i].slot->reply;
        double outlier = g_rand_double(simulation.chance) < 0.02 ? 50 : 0;
        set_cost(&reply->round, 0,
                 simulation.costs[i] * (1 + noise->shared * simulation.state / 100) +
                     noise->own * normal(simulation.chance) + outlier);
        reply->status = LATPUT_DONE;
        reply->seconds = 0.002;
    }
    return true;
}

static void reduce(const void *parameters, const void *plan, const struct latput_history *history,
                   const struct latput_goal *own_goal, struct latput_job_result *result)
{
    const struct latput_recipe recipe = latput_recipe(0, NULL);

    (void)parameters, (void)plan;
    latput_add_metric(result, LATPUT_THROUGHPUT, &recipe, history, own_goal);
}

/* Through the real loop over rounds, with a rival if RATIO is not 0. Returns the last result. */
static const struct latput_job_result *simulate(GRand *chance, struct noise noise, double ratio)
{
    static const struct latput_experiment experiment = {"simulated", .reduce = reduce};
    static struct latput_job_slot slots[2];
    static struct latput_measurement members[2];
    struct latput_shared shared = {goal.precision, 2, .base = base};
    const size_t count = ratio ? 2 : 1;

    simulation = (struct simulation){chance, noise, normal(chance), {100, 100 * ratio}};
    for (size_t i = 0; i < count; i++)
        members[i] =
            (struct latput_measurement){"", &experiment, NULL, i ? members : NULL, &slots[i]};
    g_assert_true(latput_measure(
        &(struct latput_measurement_set){members, count, &shared, 1, 2, simulate_round}));
    for (size_t i = 0; i < count; i++)
        latput_history_free(&members[i].history);
    return &members[count - 1].result;
}

struct coverage {
    const char *name;
    struct noise noise;
    double holding, precise; /* the least shares of intervals, and of figures within 1% */
};

/* Stopping when the interval happens to be narrow must not make it a liar. */
static void test_coverage_under_the_stopping_rule(gconstpointer data)
{
    const struct coverage *coverage = data;
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    int covered = 0, within_precision = 0;

    for (int run = 0; run < RUNS; run++) {
        struct latput_figure figure = simulate(chance, coverage->noise, 0)->metrics->figure;
        g_assert_true(figure.converged);
        g_assert_cmpuint(figure.rounds, >=, LATPUT_MIN_ROUNDS);
        g_assert_cmpfloat(figure.high - figure.cycles, <=, 0.01 * figure.cycles);
        covered += figure.low <= 100 && 100 <= figure.high;
        within_precision += fabs(figure.cycles - 100) <= 1;
    }
    g_test_message("of %d intervals %d hold, and %d figures are within 1%%", RUNS, covered,
                   within_precision);
    g_assert_cmpint(covered, >=, coverage->holding * RUNS);
    g_assert_cmpint(within_precision, >=, coverage->precise * RUNS);
}

static void test_verdicts(void)
{
    const struct noise noise = {0.5, 3};
    g_autoptr(GRand) chance = g_rand_new_with_seed(4);
    int same = 0;

    for (int run = 0; run < 100; run++) {
        const char *verdict = simulate(chance, noise, 1)->ratios[1].verdict;
        g_assert_true(g_str_equal(verdict, "same") || g_str_equal(verdict, "inconclusive"));
        same += g_str_equal(verdict, "same");
        g_assert_cmpstr(simulate(chance, noise, 1.03)->ratios[1].verdict, ==, "slower");
        g_assert_cmpstr(simulate(chance, noise, 0.97)->ratios[1].verdict, ==, "faster");
    }
    g_assert_cmpint(same, >=, 90);
}

static struct latput_metric metric_of(double *rounds)
{
    struct latput_metric metric = {.rounds = rounds, .round_count = ROUNDS};
    double work[2 * ROUNDS];

    latput_metric_estimate(&metric, &goal, 0, work);
    return metric;
}

static void test_two_modes_and_drift_are_named(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(3);
    double two[ROUNDS], one[ROUNDS], rising[ROUNDS];

    for (int i = 0; i < ROUNDS; i++) {
        two[i] = 15 + i % 2 + 0.02 * normal(chance);
        one[i] = 15 + 0.5 * normal(chance);
        rising[i] = 100 + 0.1 * i;
    }
    struct latput_figure figure = metric_of(two).figure;
    g_assert_cmpfloat_with_epsilon(figure.modes[0], 15, 0.05);
    g_assert_cmpfloat_with_epsilon(figure.modes[1], 16, 0.05);
    g_assert_cmpfloat_with_epsilon(figure.cycles, 15.5, 0.1);
    g_assert_cmpfloat(metric_of(one).figure.modes[1], ==, 0);
    figure = metric_of(rising).figure;
    g_assert_false(figure.converged);
    g_assert_nonnull(strstr(figure.cause, "drifted"));
}

static const char *verdict_on(struct latput_metric other, struct latput_metric baseline)
{
    double work[3 * ROUNDS];
    return latput_ratio_of(&other, &baseline, 1, &goal, work).verdict;
}

static void test_no_verdict_without_grounds(void)
{
    double rounds[2][ROUNDS];

    for (int i = 0; i < ROUNDS; i++) {
        rounds[0][i] = 100;
        rounds[1][i] = 105;
    }
    const struct latput_metric quick = metric_of(rounds[0]), slow = metric_of(rounds[1]);
    struct latput_metric doubtful[] = {slow, slow, slow, slow};

    g_assert_cmpstr(verdict_on(slow, quick), ==, "slower");
    g_assert_cmpstr(verdict_on(quick, slow), ==, "faster");
    doubtful[0].figure.converged = false;
    doubtful[1].figure.systematic = 6;
    doubtful[2].figure.at_floor = true;
    doubtful[3].figure.not_chained = true;
    for (size_t i = 0; i < G_N_ELEMENTS(doubtful); i++) {
        g_assert_cmpstr(verdict_on(doubtful[i], quick), ==, "inconclusive");
        g_assert_cmpstr(verdict_on(quick, doubtful[i]), ==, "inconclusive");
    }

    /* An error that both have alike cancels. */
    struct latput_metric alike[] = {slow, quick};
    for (size_t i = 0; i < G_N_ELEMENTS(alike); i++)
        alike[i].figure.systematic = alike[i].shared_systematic = 6;
    g_assert_cmpstr(verdict_on(alike[0], alike[1]), ==, "slower");
}

/* The longer link adds six cycles, and the floor is five. */
static struct latput_figure with_link(struct latput_recipe kind, double loop, double longer,
                                      double link, double unchained)
{
    static struct latput_job_result result;
    const double costs[] = {loop, link, longer, link + 6, 5, unchained};
    struct latput_recipe recipe = {0, 1, 2, 3, 4, 5, LATPUT_NO_LOOP};
    struct latput_history history = {.base = &base, .events = &no_events};
    struct latput_round round = {0};

    recipe.is_round_trip = kind.is_round_trip;
    recipe.is_through_memory = kind.is_through_memory;
    recipe.starts_with_load = kind.starts_with_load;
    recipe.link_surplus = kind.link_surplus;
    for (int i = 0; i < (int)G_N_ELEMENTS(costs); i++)
        set_cost(&round, i, costs[i]);
    for (int i = 0; i < LATPUT_MIN_ROUNDS; i++)
        g_assert_true(latput_history_add(&history, &round, &result.error));
    result.metric_count = 0;
    latput_add_metric(&result, LATPUT_LATENCY, &recipe, &history, &goal);
    latput_history_free(&history);
    return result.metrics->figure;
}

static void test_links(void)
{
    static const struct {
        struct latput_recipe kind;
        double loop, longer, link, unchained;
        struct latput_figure expected;
    } cases[] = {
        {{0}, 26, 32, 2, 8, {.cycles = 24}},
        {{0}, 40, 40.5, 2, 40, {.cycles = 40, .not_chained = true}},
        {{0}, 40, 44.5, 2, 39, {.cycles = 40, .not_chained = true}},
        {{0}, 40, 44.5, 2, 10, {.cycles = 38, .systematic = 0.5}},
        {{0}, 5, 7, 2, 5, {.cycles = 5, .not_chained = true, .at_floor = true}},
        {{.is_round_trip = true}, 50, 56, 10, 8, {.cycles = 44, .systematic = 3}},
        /* A figure through memory includes one load, whether the function or the link makes it. */
        {{.is_through_memory = true}, 50, 56, 10, 8, {.cycles = 44, .systematic = 4}},
        {{.is_through_memory = true, .starts_with_load = true},
         50,
         56,
         10,
         8,
         {.cycles = 40, .systematic = 4}},
        {{.link_surplus = 0.5}, 26, 32, 5, 8, {.cycles = 24}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct latput_figure *expected = &cases[i].expected,
                                   figure = with_link(cases[i].kind, cases[i].loop, cases[i].longer,
                                                      cases[i].link, cases[i].unchained);
        g_assert_cmpfloat_with_epsilon(figure.cycles, expected->cycles, 1e-6);
        g_assert_cmpfloat_with_epsilon(figure.systematic, expected->systematic, 1e-6);
        g_assert_cmpint(figure.not_chained, ==, expected->not_chained);
        g_assert_cmpint(figure.at_floor, ==, expected->at_floor);
    }
}

int main(int argc, char **argv)
{
    /* Ten rounds say little of a slow drift, so there the shares fall short of the usual ones. */
    static const struct coverage coverages[] = {
        {"/coverage/calm", {0.3}, 0.9, 0.92},
        {"/coverage/borderline", {1.5}, 0.9, 0.92},
        {"/coverage/noisy", {5}, 0.9, 0.92},
        {"/coverage/drifting", {0.5, 1.5, 0.5}, 0.88, 0.92},
        {"/coverage/drifting-slowly", {0.5, 1.5, 0.8}, 0.75, 0.8}};

    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/student-t", test_student_t);
    g_test_add_func("/estimate", test_estimate_follows_scale_and_ignores_outliers);
    for (size_t i = 0; i < G_N_ELEMENTS(coverages); i++)
        g_test_add_data_func(coverages[i].name, &coverages[i],
                             test_coverage_under_the_stopping_rule);
    g_test_add_func("/causes", test_two_modes_and_drift_are_named);
    g_test_add_func("/verdicts/simulated", test_verdicts);
    g_test_add_func("/verdicts/without-grounds", test_no_verdict_without_grounds);
    g_test_add_func("/links", test_links);
    return g_test_run();
}
