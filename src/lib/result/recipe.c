#include "lib/result/recipe.h"

#include "lib/stats/thresholds.h"

#include <math.h>

struct latput_recipe latput_recipe(int loop, const struct latput_profile *profile)
{
    const int none = LATPUT_NO_LOOP;
    return (struct latput_recipe){loop, none, none, none, none, none, none, profile};
}

/* A way of reading a history: which rounds, and which of their counts. */
struct view {
    const struct latput_history *history;
    bool with_disturbed;
    enum latput_count count;
    enum latput_estimator estimator;
};

enum { CYCLES = -1 }; /* in place of an event's number */

/* NAN where the loop sat the round out, or the view leaves the round out. */
static double cost_in(const struct view *view, size_t number, int loop, int event)
{
    const struct latput_round *round = view->history->rounds[number];

    if (!view->with_disturbed && !latput_was_quiet(&round->conditions, view->history->base))
        return NAN;
    if (loop == LATPUT_NO_LOOP)
        return 0;
    const struct latput_cost *cost = &round->costs[loop];
    return cost->calls == 0                    ? NAN
           : event != CYCLES                   ? round->events[loop][event]
           : view->estimator == LATPUT_TRIMMED ? cost->typical[view->count]
                                               : cost->whole[view->count];
}

static struct latput_estimate difference(const struct view *view, int loop, int less, int event)
{
    const struct latput_history *history = view->history;
    double *values = latput_history_work(history);

    for (size_t round = 0; round < history->count; round++)
        values[round] = cost_in(view, round, loop, event) - cost_in(view, round, less, event);
    return latput_estimate_rounds(values, history->count, view->estimator, LATPUT_95_PERCENT,
                                  values + history->count);
}

static double cycles_of(const struct view *view, int loop)
{
    return difference(view, loop, LATPUT_NO_LOOP, CYCLES).value;
}

static struct view view_of(const struct latput_history *history, const struct latput_recipe *recipe)
{
    const struct latput_profile *profile = recipe->profile;
    struct view view = {history, false, LATPUT_ELAPSED,
                        !profile || !profile->varies  ? LATPUT_TRIMMED
                        : profile->spike_distance > 0 ? LATPUT_PLAIN
                                                      : LATPUT_FENCED};
    double quiet = 0, spiky = 0;

    for (size_t round = 0; round < history->count; round++) {
        const struct latput_cost *cost = &history->rounds[round]->costs[recipe->loop];
        if (isnan(cost_in(&view, round, recipe->loop, CYCLES)))
            continue;
        quiet++;
        spiky +=
            cost->whole[LATPUT_ELAPSED] > (1 + LATPUT_FENCE_SHARE) * cost->typical[LATPUT_ELAPSED];
    }
    view.with_disturbed = quiet < LATPUT_FEWEST_ROUNDS;
    /* The pilot may have missed what most rounds meet. */
    if (profile && view.estimator == LATPUT_TRIMMED && !view.with_disturbed &&
        spiky > LATPUT_SPIKY_ROUNDS * quiet)
        view.estimator = LATPUT_PLAIN;
    /* The PMU stands still in the kernel, which would make a system call look cheap. */
    if (history->base->pmu) {
        double elapsed = cycles_of(&view, recipe->loop);
        view.count = LATPUT_COUNTED;
        if (elapsed > LATPUT_KERNEL_FACTOR * cycles_of(&view, recipe->loop) + LATPUT_KERNEL_CYCLES)
            view.count = LATPUT_ELAPSED;
    }
    return view;
}

/* Where the chain binds the loop, a longer link lengthens it by as much. Returns what part of the
 * link's own loop is not to be taken out. */
static double judge_link(struct latput_metric *metric, const struct view *view,
                         const struct latput_recipe *recipe)
{
    struct latput_figure *figure = &metric->figure;
    /* A link is constant work, and differences of typical samples are the steadiest. */
    struct view steady = {view->history, view->with_disturbed, view->count, LATPUT_TRIMMED};
    double loop = cycles_of(&steady, recipe->loop), link = cycles_of(&steady, recipe->link);
    double added = difference(&steady, recipe->longer_link, recipe->link, CYCLES).value;
    double refund = isnan(added) ? 0 : recipe->link_surplus * added;

    link -= refund;
    if (recipe->longer != LATPUT_NO_LOOP) {
        struct latput_estimate gain = difference(&steady, recipe->longer, recipe->loop, CYCLES);
        bool is_short = gain.value + gain.half_width < LATPUT_FULL_GAIN * added;
        bool is_near = loop < LATPUT_NEAR_THROUGHPUT * cycles_of(&steady, recipe->unchained);
        figure->not_chained =
            is_short && gain.value < (is_near && loop < LATPUT_STRICTLY_JUDGED_CYCLES
                                          ? LATPUT_BINDING_GAIN_NEAR_THROUGHPUT
                                          : LATPUT_BINDING_GAIN) *
                                         added;
        /* Either the chain is shorter than the loop, or only some calls wait for the link. */
        if (is_short && !figure->not_chained)
            figure->systematic = (is_near ? added : link) * (1 - gain.value / added);
    }
    if (figure->not_chained)
        return 0;
    /* Of a round trip, at least three cycles are the link's and at least one the way back's. */
    if (recipe->is_round_trip) {
        refund += (link - LATPUT_BITWISE_CYCLES) / 2;
        metric->shared_systematic = fmax(link - LATPUT_BITWISE_CYCLES - 2, 1) / 2;
    }
    figure->systematic += metric->shared_systematic;
    /* An output in memory counts with one load. A caller pays from nothing to a forwarded store. */
    if (recipe->is_through_memory) {
        refund += recipe->starts_with_load ? 0 : LATPUT_LOAD_CYCLES;
        figure->systematic +=
            fmax(link - LATPUT_BITWISE_CYCLES - LATPUT_LOAD_CYCLES, LATPUT_LOAD_CYCLES);
    }
    return refund;
}

static void add_events(struct latput_figure *figure, struct view view,
                       const struct latput_recipe *recipe)
{
    const struct latput_events *events = view.history->events;
    int harness = recipe->bare != LATPUT_NO_LOOP ? recipe->bare : recipe->link;

    view.estimator = LATPUT_PLAIN; /* events are often rare, and no sibling adds to them */
    for (int i = 0; i < (int)events->count; i++)
        /* The harness's cycles overlap the call's, so they cannot be taken out as others are. */
        figure->events[i] = latput_event_is_cycles(&events->list[i])
                                ? figure->cycles
                                : fmax(difference(&view, recipe->loop, harness, i).value, 0);
}

/* Whether the scatter within rounds makes up much of that between them. */
static bool gains_from_effort(const struct latput_metric *metric,
                              const struct latput_history *history, int loop)
{
    double within = 0, between = 0;

    for (size_t round = 0; round < history->count; round++)
        if (!isnan(metric->rounds[round])) {
            within += history->rounds[round]->costs[loop].variance *
                      pow(history->rounds[round]->costs[loop].whole[LATPUT_ELAPSED], 2);
            between += pow(metric->rounds[round] - metric->figure.cycles, 2);
        }
    return 3 * within > between;
}

static const char *disturbance_of(const struct latput_history *history)
{
    const char *cause = NULL;

    for (size_t round = 0; round < history->count; round++) {
        const struct latput_conditions *conditions = &history->rounds[round]->conditions;
        if (conditions->is_on_other_core)
            return "rounds ran on different kinds of core";
        if (!latput_was_quiet(conditions, history->base))
            cause = "the core was seldom quiet: an SMT sibling, perhaps the host's, or another "
                    "process is busy";
    }
    return cause;
}

/* The loops that only settle a yes or no may have run in none of the rounds that count. */
static bool lacks_judging(const struct view *view, const struct latput_recipe *recipe)
{
    return isnan(cycles_of(view, recipe->longer_link) + cycles_of(view, recipe->floor));
}

static void estimate(struct latput_metric *metric, const struct latput_recipe *recipe,
                     const struct latput_history *history, const struct latput_goal *goal)
{
    struct view view = view_of(history, recipe);

    if (lacks_judging(&view, recipe)) {
        metric->loops |= metric->judging_loops;
        view.with_disturbed = true;
    }
    struct latput_figure *figure = &metric->figure;
    double *work = latput_history_work(history), calibration;
    double refund = recipe->longer_link != LATPUT_NO_LOOP ? judge_link(metric, &view, recipe) : 0;
    int less = figure->not_chained ? LATPUT_NO_LOOP : recipe->link;
    struct latput_error ignored;

    for (size_t round = 0; round < history->count; round++) {
        metric->rounds[round] = cost_in(&view, round, recipe->loop, CYCLES) -
                                cost_in(&view, round, less, CYCLES) + refund;
        work[round] =
            metric->rounds[round] * history->rounds[round]->costs[recipe->loop].ns_per_cycle;
    }
    metric->estimator = view.estimator;
    metric->interrupted_share = recipe->profile && view.estimator == LATPUT_PLAIN
                                    ? fmax(recipe->profile->interrupted_share, LATPUT_SPIKE_SHARE)
                                    : 0;
    figure->ns = fmax(latput_estimate_rounds(work, history->count, view.estimator,
                                             LATPUT_95_PERCENT, work + history->count)
                          .value,
                      0);
    latput_calibration_error(history, &calibration, &ignored);
    latput_metric_estimate(metric, goal, calibration, work);
    metric->gains_from_effort = gains_from_effort(metric, history, recipe->loop);
    figure->converged &= !view.with_disturbed;
    if (!figure->converged && (view.with_disturbed || figure->rounds < goal->min_rounds) &&
        disturbance_of(history))
        figure->cause = disturbance_of(history);
    if (recipe->profile && recipe->profile->is_drifting) {
        figure->converged = false;
        figure->cause = "the cost keeps changing the longer it runs, so it has no one value";
    }
    figure->kernel_time = history->base->pmu && view.count == LATPUT_ELAPSED;
    if (recipe->floor != LATPUT_NO_LOOP && less == LATPUT_NO_LOOP)
        figure->at_floor =
            figure->cycles < LATPUT_FLOOR_FACTOR * cycles_of(&view, recipe->floor) +
                                 fmin(LATPUT_FLOOR_CYCLES, cycles_of(&view, recipe->floor) / 8);
    add_events(figure, view, recipe);
}

static uint64_t bit(int loop)
{
    return loop == LATPUT_NO_LOOP ? 0 : (uint64_t)1 << loop;
}

struct latput_metric *latput_add_metric(struct latput_job_result *result, enum latput_role role,
                                        const struct latput_recipe *recipe,
                                        const struct latput_history *history,
                                        const struct latput_goal *goal)
{
    struct latput_metric *metric = &result->metrics[result->metric_count];

    *metric = (struct latput_metric){role,
                                     .rounds = latput_history_row(history, result->metric_count++),
                                     .round_count = history->count,
                                     .loops = bit(recipe->loop) | bit(recipe->link) |
                                              (history->events->count ? bit(recipe->bare) : 0),
                                     .judging_loops = bit(recipe->longer) |
                                                      bit(recipe->longer_link) | bit(recipe->floor),
                                     .needs_precision = role != LATPUT_DETAIL};
    result->working_loops |= bit(recipe->loop);
    if (history->count > 0)
        estimate(metric, recipe, history, goal);
    return metric;
}
