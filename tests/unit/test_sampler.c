/* The sampler and the figures on a scripted machine, where every answer is exact. */
#include "measure/trial.h"

#include <glib.h>
#include <math.h>

static struct script {
    double ticks_per_cycle, multiply_cycles;
    double kernel_cycles; /* of each call: the timer sees them, and the PMU does not */
    unsigned readings;
    unsigned sibling_period;   /* a sibling is busy for two thirds of this many readings */
    unsigned interrupt_period; /* one reading in this many is hit */
    bool always_busy, speeds_up, pmu;
} script;

static void work(size_t iterations, void *cycles)
{
    (void)iterations, (void)cycles;
}

static struct latput_reading scripted(struct latput_clock *clock, latput_loop *loop,
                                      size_t iterations, void *data)
{
    bool busy =
        script.always_busy || (script.sibling_period &&
                               script.readings % script.sibling_period > script.sibling_period / 3);
    double each = loop == latput_arch_unit_chain     ? LATPUT_CHAIN_LENGTH
                  : loop == latput_arch_second_chain ? LATPUT_CHAIN_LENGTH * script.multiply_cycles
                  : loop == latput_arch_canary       ? LATPUT_CHAIN_LENGTH / (busy ? 3.0 : 6.0)
                                                     : *(double *)data * (busy ? 2 : 1);
    double cycles = 80 + each * (double)iterations;
    double unseen = loop == work ? script.kernel_cycles * (double)iterations : 0;

    (void)clock;
    if (++script.readings == 200 && script.speeds_up)
        script.ticks_per_cycle /= 2;
    if (script.interrupt_period && script.readings % script.interrupt_period == 0)
        unseen += 30000;
    return (struct latput_reading){(cycles + unseen) * script.ticks_per_cycle,
                                   script.pmu ? cycles : 0};
}

struct outcome {
    struct latput_figure figure;
    bool calibrated;
};

/* COSTS are the cycles per iteration of the recipe's loops. */
static struct outcome measure(struct latput_recipe recipe, double *costs, size_t count,
                              double patience)
{
    struct latput_clock clock = {.base = {.place = {{sched_getcpu()}, 1},
                                          .pmu = script.pmu,
                                          .ticks_per_ns = 2.4,
                                          .ticks_per_cycle = 0.75,
                                          .sample_ticks = 10000,
                                          .canary_limit = 0.2},
                                 .cycles.fd = -1,
                                 .time = scripted};
    struct latput_sampler sampler = {&clock, NULL, latput_seconds() + patience, NULL};
    struct latput_goal goal = {0.01, LATPUT_MIN_ROUNDS, &clock.base, NULL};
    struct latput_trial trial = {.schedule = {{recipe}, 1, count}};
    struct latput_plain_task plain[5];
    struct latput_task *tasks[5];
    struct latput_round round;
    struct latput_error error;

    for (size_t i = 0; i < count; i++) {
        plain[i] =
            latput_plain_task((struct latput_stretch){work, &costs[i], 400, 400}, &round.costs[i]);
        tasks[i] = &plain[i].task;
    }
    for (int i = 0; i < LATPUT_MIN_ROUNDS; i++) {
        g_assert_true(latput_sample_round(&sampler, tasks, count, &round.conditions, &error));
        g_assert_true(latput_trial_add(&trial, &round, &clock.base, &error));
    }
    latput_trial_review(&trial, &goal, true);
    struct outcome outcome = {trial.figures[0],
                              latput_calibration_holds(&trial.history, &goal, &error)};
    latput_history_free(&trial.history);
    return outcome;
}

static struct outcome measure_21(double patience)
{
    return measure(latput_recipe(LATPUT_THROUGHPUT, NULL, 0), (double[]){21}, 1, patience);
}

static void test_exact(gconstpointer conditions)
{
    script = *(const struct script *)conditions;
    struct outcome outcome = measure_21(60);
    g_assert_cmpfloat_with_epsilon(outcome.figure.cycles, 21, 1e-6);
    g_assert_true(outcome.figure.converged && outcome.calibrated && !outcome.figure.kernel_time);
    if (!script.speeds_up)
        g_assert_cmpfloat_with_epsilon(outcome.figure.ns, 21 / 3.2, 1e-6);
}

static void test_a_core_that_is_never_quiet(void)
{
    script = (struct script){0.75, 3, .always_busy = true};
    struct latput_figure figure = measure_21(0.01).figure;
    g_assert_false(figure.converged);
    g_assert_nonnull(strstr(figure.cause, "SMT sibling"));
}

static void test_a_two_cycle_addition_is_refused(void)
{
    script = (struct script){0.75, 1.5};
    g_assert_false(measure_21(60).calibrated);
}

static void test_kernel_time_is_not_free_with_a_pmu(void)
{
    script = (struct script){0.75, 3, .kernel_cycles = 300, .pmu = true};
    struct latput_figure figure = measure_21(60).figure;
    g_assert_cmpfloat_with_epsilon(figure.cycles, 321, 1e-6);
    g_assert_true(figure.kernel_time);
}

static struct latput_figure with_link(double loop, double longer, double link, bool round_trip)
{
    struct latput_recipe recipe = {LATPUT_LATENCY, NULL, round_trip, 0, 1, 2, 3, 4, 4,
                                   LATPUT_NO_LOOP};
    script = (struct script){0.75, 3};
    return measure(recipe, (double[]){loop, link, longer, link + 6, 5}, 5, 60).figure;
}

static void test_links(void)
{
    struct latput_figure chained = with_link(26, 32, 2, false),
                         port_bound = with_link(40, 40.5, 2, false);
    struct latput_figure crossing = with_link(50, 56, 10, true),
                         at_floor = with_link(5, 9, 2, false);

    g_assert_cmpfloat_with_epsilon(chained.cycles, 24, 1e-6);
    g_assert_true(!chained.not_chained && !chained.at_floor && chained.systematic == 0);
    g_assert_cmpfloat_with_epsilon(port_bound.cycles, 40, 1e-6);
    g_assert_true(port_bound.not_chained && !port_bound.at_floor);
    g_assert_cmpfloat_with_epsilon(crossing.cycles, 44, 1e-6);
    g_assert_cmpfloat_with_epsilon(crossing.systematic, 3, 1e-6);
    g_assert_cmpfloat_with_epsilon(at_floor.cycles, 5, 1e-6);
    g_assert_true(at_floor.at_floor);
}

int main(int argc, char **argv)
{
    static const struct script calm = {0.75, 3}, sibling = {0.75, 3, .sibling_period = 61},
                               interrupts = {0.75, 3, .interrupt_period = 53},
                               turbo = {0.75, 3, .speeds_up = true}, pmu = {0.75, 3, .pmu = true};

    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/ticks-become-cycles", &calm, test_exact);
    g_test_add_data_func("/busy-sibling", &sibling, test_exact);
    g_test_add_data_func("/interrupts", &interrupts, test_exact);
    g_test_add_data_func("/changing-clock", &turbo, test_exact);
    g_test_add_data_func("/pmu", &pmu, test_exact);
    g_test_add_func("/never-quiet", test_a_core_that_is_never_quiet);
    g_test_add_func("/second-chain", test_a_two_cycle_addition_is_refused);
    g_test_add_func("/kernel-time", test_kernel_time_is_not_free_with_a_pmu);
    g_test_add_func("/links", test_links);
    return g_test_run();
}
