#include "measure/figure.h"

#include "measure/stats.h"

#include <math.h>
#include <stdlib.h>

/* What reruns differ by beyond the rounds of one run; docs/method.md has the measurement. */
#define BETWEEN_RUNS 0.0008
/* A function's cost also drifts with the machine's state, which ten laps are too short to see. */
#define LATENCY_DRIFT 0.0025
#define THROUGHPUT_DRIFT 0.005
/* No figure needs to be known more finely, and one near zero has no relative precision. */
#define FINEST_CYCLES 0.004

struct latput_recipe latput_recipe(enum latput_role role, const char *name, int loop)
{
    const int none = LATPUT_NO_LOOP;
    return (struct latput_recipe){role, name, false, loop, none, none, none, none, none, none};
}

static bool grow(void *array, size_t bytes)
{
    void *grown = realloc(*(void **)array, bytes);
    if (grown)
        *(void **)array = grown;
    return grown != NULL;
}

bool latput_history_add(struct latput_history *history, const struct latput_round *round)
{
    size_t row_bytes = history->loops * sizeof *history->costs;

    if (history->count == history->capacity) {
        size_t capacity = 2 * history->capacity + 12;
        if (!grow(&history->conditions, capacity * sizeof *history->conditions) ||
            !grow(&history->costs, capacity * row_bytes) ||
            !grow(&history->work, capacity * sizeof *history->work))
            return false;
        history->capacity = capacity;
    }
    history->conditions[history->count] = round->conditions;
    memcpy(history->costs + history->count++ * history->loops, round->costs, row_bytes);
    return true;
}

void latput_history_free(struct latput_history *history)
{
    free(history->conditions);
    free(history->costs);
    free(history->work);
    *history = (struct latput_history){0};
}

/* A way of reading a history: which rounds, and which of their two counts of cycles. */
struct view {
    const struct latput_history *history;
    double canary_limit;
    bool with_disturbed, elapsed;
    double trim;
};

enum { CYCLES = -1 }; /* in place of an event's number */

/* NAN where the loop sat the round out, or the view leaves the round out. */
static double cost_in(const struct view *view, size_t round, int loop, int event)
{
    const struct latput_conditions *conditions = &view->history->conditions[round];
    if (!view->with_disturbed && (conditions->disturbed || conditions->canary > view->canary_limit))
        return NAN;
    if (loop == LATPUT_NO_LOOP)
        return 0;
    const struct latput_cost *cost = &view->history->costs[round * view->history->loops + loop];
    if (cost->calls == 0)
        return NAN;
    return event != CYCLES ? cost->events[event]
           : view->elapsed ? cost->elapsed_cycles
                           : cost->cycles;
}

/* Puts LOOP less LESS, round by round, in the history's work area. */
static size_t gather(const struct view *view, int loop, int less, int event)
{
    size_t count = 0;
    for (size_t round = 0; round < view->history->count; round++) {
        double value = cost_in(view, round, loop, event) - cost_in(view, round, less, event);
        if (!isnan(value))
            view->history->work[count++] = value;
    }
    return count;
}

static struct latput_estimate difference(const struct view *view, int loop, int less, int event)
{
    size_t count = gather(view, loop, less, event);
    if (count == 0)
        return (struct latput_estimate){NAN, INFINITY};
    return latput_estimate(view->history->work, count, view->trim, LATPUT_95_PERCENT);
}

static double cycles_of(const struct view *view, int loop)
{
    return difference(view, loop, LATPUT_NO_LOOP, CYCLES).value;
}

static struct view view_of(const struct latput_history *history, int loop,
                           const struct latput_goal *goal)
{
    struct view view = {history, goal->base->canary_limit, .trim = LATPUT_TRIM};

    view.with_disturbed = gather(&view, loop, LATPUT_NO_LOOP, CYCLES) < 3;
    for (size_t round = 0; round < history->count; round++)
        if (!isnan(cost_in(&view, round, loop, CYCLES)) &&
            history->costs[round * history->loops + loop].rare)
            view.trim = 0;
    /* The PMU stands still in the kernel, which would make a system call look cheap. */
    if (goal->base->pmu) {
        double counted = cycles_of(&view, loop);
        view.elapsed = true;
        view.elapsed = cycles_of(&view, loop) > 1.05 * counted + 5;
    }
    return view;
}

/* Where the chain binds the loop, a longer link lengthens it by as much. */
static void judge_link(struct latput_figure *figure, const struct view *view,
                       const struct latput_recipe *recipe)
{
    double link = cycles_of(view, recipe->link);

    if (recipe->longer != LATPUT_NO_LOOP) {
        double added = difference(view, recipe->longer_link, recipe->link, CYCLES).value;
        struct latput_estimate growth = difference(view, recipe->longer, recipe->loop, CYCLES);
        double most = growth.value + growth.half_width;
        /* Near the throughput, ports or the floor may be what binds it. Far above, only the chain
         * can. */
        bool has_other_bound =
            cycles_of(view, recipe->loop) < 1.25 * cycles_of(view, recipe->unchained);
        figure->not_chained =
            growth.value < (has_other_bound ? 0.85 : 0.5) * added && most < 0.95 * added;
        if (figure->not_chained)
            return;
        /* Some calls wait for the link and others do not. */
        if (most < 0.95 * added)
            figure->systematic = link * (1 - growth.value / added);
    }
    /* Of a round trip, at least three cycles are the link's and at least one the way back's. */
    if (recipe->round_trip && recipe->longer != LATPUT_NO_LOOP)
        figure->systematic += fmax(link - 4, 1) / 2;
}

/* What is taken from the loop's cycles: a loop's in each round, less a constant. */
struct deduction {
    int loop;
    double refund;
};

static struct deduction deduction_of(const struct view *view, const struct latput_recipe *recipe,
                                     const struct latput_figure *figure)
{
    if (figure->not_chained)
        return (struct deduction){LATPUT_NO_LOOP, 0};
    bool halved = recipe->round_trip && recipe->longer != LATPUT_NO_LOOP;
    return (struct deduction){recipe->link, halved ? cycles_of(view, recipe->link) / 2 - 1 : 0};
}

static double mean_ghz(const struct view *view, int loop)
{
    double sum = 0, count = 0;
    for (size_t round = 0; round < view->history->count; round++)
        if (!isnan(cost_in(view, round, loop, CYCLES))) {
            sum += view->history->conditions[round].ghz;
            count++;
        }
    return sum / count;
}

static double unseen_share(const struct view *view, const struct latput_recipe *recipe)
{
    const struct latput_history *history = view->history;
    double laps = 0;

    if (recipe->floor == LATPUT_NO_LOOP)
        return BETWEEN_RUNS;
    for (size_t round = 0; round < history->count; round++)
        laps += (double)history->costs[round * history->loops + recipe->loop].laps;
    double drift = recipe->role == LATPUT_THROUGHPUT ? THROUGHPUT_DRIFT : LATENCY_DRIFT;
    return hypot(BETWEEN_RUNS, drift * sqrt(10 / fmax(laps, 10)));
}

static const char *likely_cause(const struct view *view, const struct latput_figure *figure,
                                const struct latput_goal *goal)
{
    const struct latput_history *history = view->history;
    bool few = view->with_disturbed || figure->rounds < goal->min_rounds, disturbed = false;

    for (size_t round = 0; few && round < history->count; round++) {
        const struct latput_conditions *conditions = &history->conditions[round];
        if (conditions->preempted)
            return "another process shares the CPU, and the calls are too long to avoid it";
        disturbed |= conditions->disturbed || conditions->canary > view->canary_limit;
    }
    if (disturbed)
        return "the core was seldom quiet: an SMT sibling, perhaps the host's, is busy";
    if (few)
        return "the time limit allowed too few rounds";
    if (goal->precision <= BETWEEN_RUNS)
        return "the precision asked for is finer than runs agree";
    if (figure->modes[1] > 0)
        return "rounds fall on two values, by where code and data land";
    if (view->trim == 0)
        return "rare inputs are far slower than the rest";
    return "the cost varies between rounds, with the inputs or the machine's load";
}

static void add_events(struct latput_figure *figure, const struct view *view,
                       const struct latput_recipe *recipe, const struct latput_events *events)
{
    int harness = recipe->link != LATPUT_NO_LOOP ? recipe->link : recipe->bare;
    struct view untrimmed = *view; /* events are often rare, and no sibling adds to them */

    untrimmed.trim = 0;
    for (int i = 0; events && i < (int)events->count; i++)
        /* The harness's cycles overlap the call's, so they cannot be taken out as others are. */
        figure->events[i] = latput_event_is_cycles(&events->list[i])
                                ? figure->cycles
                                : fmax(difference(&untrimmed, recipe->loop, harness, i).value, 0);
}

struct latput_figure latput_figure_of(const struct latput_history *history,
                                      const struct latput_recipe *recipe,
                                      const struct latput_goal *goal)
{
    struct view view = view_of(history, recipe->loop, goal);
    struct latput_figure figure = {.measured = true, .kernel_time = view.elapsed};

    judge_link(&figure, &view, recipe);
    struct deduction deduction = deduction_of(&view, recipe, &figure);
    struct latput_estimate estimate = difference(&view, recipe->loop, deduction.loop, CYCLES);
    figure.rounds = gather(&view, recipe->loop, deduction.loop, CYCLES);
    if (latput_two_modes(history->work, figure.rounds, figure.modes)) {
        figure.modes[0] += deduction.refund;
        figure.modes[1] += deduction.refund;
    }
    figure.cycles = fmax(estimate.value + deduction.refund, 0);
    /* A single round says nothing of its error. */
    double half_width =
        figure.rounds < 2 ? figure.cycles
                          : hypot(estimate.half_width, unseen_share(&view, recipe) * figure.cycles);
    figure.low = fmax(figure.cycles - half_width, 0);
    figure.high = figure.cycles + half_width;
    figure.ns = figure.cycles / mean_ghz(&view, recipe->loop);
    if (recipe->floor != LATPUT_NO_LOOP && deduction.loop == LATPUT_NO_LOOP)
        figure.at_floor = figure.cycles < 1.1 * cycles_of(&view, recipe->floor) + 0.25;
    figure.converged = !view.with_disturbed && figure.rounds >= goal->min_rounds &&
                       half_width <= fmax(goal->precision * figure.cycles, FINEST_CYCLES);
    if (!figure.converged)
        figure.cause = likely_cause(&view, &figure, goal);
    add_events(&figure, &view, recipe, goal->events);
    return figure;
}

bool latput_calibration_holds(const struct latput_history *history, const struct latput_goal *goal,
                              struct latput_error *error)
{
    struct view view = {history, goal->base->canary_limit, .trim = LATPUT_TRIM};
    size_t count = 0;

    for (size_t round = 0; round < history->count; round++)
        if (!isnan(cost_in(&view, round, LATPUT_NO_LOOP, CYCLES)))
            history->work[count++] = history->conditions[round].second_chain;
    if (goal->base->pmu || count < 5)
        return true;
    struct latput_estimate units = latput_estimate(history->work, count, 0.3, LATPUT_99_PERCENT);
    double whole = fmax(round(units.value), 1);
    return fabs(units.value - whole) <= 0.03 * whole + units.half_width ||
           latput_fail(error,
                       "calibration refused: a multiplication takes %.2f additions, not a whole "
                       "number, so an addition may not be one cycle on this core",
                       units.value);
}

/* The floor hides a figure's true size. So does a link that was left in only the slower one. */
static bool shows_slower(const struct latput_figure *slower, const struct latput_figure *faster)
{
    const double link_cycles = 4.5;
    return !slower->at_floor && (!slower->not_chained || faster->not_chained ||
                                 slower->cycles > faster->cycles + link_cycles);
}

static const char *verdict_of(const struct latput_ratio *ratio, const struct latput_figure *other,
                              const struct latput_figure *baseline, double precision)
{
    if (ratio->low > 1 && ratio->ratio > 1 + precision && shows_slower(other, baseline))
        return "slower";
    if (ratio->high < 1 && ratio->ratio < 1 - precision && shows_slower(baseline, other))
        return "faster";
    return ratio->low >= 1 - precision && ratio->high <= 1 + precision ? "same" : "inconclusive";
}

struct latput_ratio latput_ratio_of(struct latput_side other, struct latput_side baseline,
                                    const struct latput_goal *goal)
{
    const struct latput_side sides[2] = {other, baseline};
    struct view views[2];
    struct deduction deductions[2];
    size_t count = 0;

    for (int i = 0; i < 2; i++) {
        views[i] = view_of(sides[i].history, sides[i].recipe->loop, goal);
        deductions[i] = deduction_of(&views[i], sides[i].recipe, sides[i].figure);
    }
    /* Pairing by round cancels what both sides share: the inputs, and the machine's mood. */
    for (size_t round = 0; round < other.history->count; round++) {
        double shares[2];
        for (int i = 0; i < 2; i++)
            shares[i] = (cost_in(&views[i], round, sides[i].recipe->loop, CYCLES) -
                         cost_in(&views[i], round, deductions[i].loop, CYCLES)) /
                        fmax(sides[i].figure->cycles, FINEST_CYCLES);
        if (!isnan(shares[0] - shares[1]))
            other.history->work[count++] = shares[0] - shares[1];
    }
    double width = count < 2
                       ? 1
                       : latput_estimate(other.history->work, count,
                                         fmin(views[0].trim, views[1].trim), LATPUT_99_PERCENT)
                             .half_width;
    double value = other.figure->cycles / fmax(baseline.figure->cycles, FINEST_CYCLES);
    bool trusted = !views[0].with_disturbed && count >= goal->min_rounds;
    /* Near 1 it takes half the precision for equal code to fall within the precision of 1. */
    double widest = fabs(value - 1) < 3 * goal->precision ? goal->precision / 2 : goal->precision;
    struct latput_ratio ratio = {value, fmax(value * (1 - width), 0), value * (1 + width),
                                 trusted && width <= widest, "inconclusive"};
    /* A busy sibling slows different code by different factors, but never by more than about two.
     */
    if (trusted || ratio.low > 2.5 || ratio.high < 0.4)
        ratio.verdict = verdict_of(&ratio, other.figure, baseline.figure, goal->precision);
    return ratio;
}
