#include "lib/experiment/rounds.h"

#include "lib/stats/thresholds.h"

#include <math.h>

#define FOR_EACH_MEMBER(member, set)                            \
    for (struct latput_measurement * (member) = (set)->members; \
         (member) < (set)->members + (set)->count; (member)++)

static bool is_alive(const struct latput_measurement *member)
{
    return !latput_has_failed(&member->result);
}

static void fail(struct latput_measurement *member, const struct latput_reply *reply)
{
    member->result.status = reply->status;
    member->result.error = reply->error;
    member->result.crash = reply->crash;
}

static void ask(struct latput_measurement *member, enum latput_step step, uint64_t seed)
{
    struct latput_job_slot *slot = member->slot;

    slot->request.is_due = true;
    slot->request.step = step;
    slot->request.seed = seed;
    slot->request.has_baseline = member->baseline && is_alive(member->baseline);
    memset(&slot->reply, 0, offsetof(struct latput_reply, round.events));
}

static void record_round(struct latput_measurement *member, const struct latput_reply *reply)
{
    member->first_round_settled |= reply->has_settled && member->history.count == 0;
    member->is_slow_to_settle |= reply->has_settled && !member->slot->request.settles;
    member->round_seconds += reply->seconds;
    member->sampling_seconds +=
        reply->seconds - reply->set_up_seconds - reply->round.conditions.waited_seconds;
    if (!latput_history_add(&member->history, &reply->round, &member->result.error))
        member->result.status = LATPUT_FAILED;
}

/* Takes the reply, and leaves the request due if it calls for another. */
static void take_reply(struct latput_measurement *member)
{
    struct latput_request *request = &member->slot->request;
    const struct latput_reply *reply = &member->slot->reply;

    request->is_due = false;
    member->result.seconds += reply->seconds;
    if (reply->status == LATPUT_DONE) {
        if (request->step == LATPUT_CHECK)
            request->is_unpinned = reply->uses_threads;
        if (request->step == LATPUT_SAMPLE)
            record_round(member, reply);
    } else if (reply->blames_baseline) {
        fail(member->baseline, reply);
        ask(member, request->step, request->seed);
    } else if (reply->failed_trial & ~request->failed_trials) {
        request->failed_trials |= reply->failed_trial;
        ask(member, request->step, request->seed);
    } else {
        bool was_timed = request->step == LATPUT_PREPARE || request->step == LATPUT_SAMPLE;
        fail(member, reply);
        /* A timed loop cannot say which call failed. */
        if (reply->has_died && was_timed && member->experiment->steps[LATPUT_DIAGNOSE])
            ask(member, LATPUT_DIAGNOSE, request->seed);
    }
}

static bool answer_requests(struct latput_measurement_set *set, size_t first)
{
    for (;;) {
        bool any = false;
        FOR_EACH_MEMBER(member, set)
        any |= member->slot->request.is_due;
        if (!any)
            return true;
        if (!set->execute(set, first))
            return false;
        FOR_EACH_MEMBER(member, set)
        if (member->slot->request.is_due)
            take_reply(member);
    }
}

/* For the members from FIRST up to END. */
static bool run_step(struct latput_measurement_set *set, enum latput_step step, size_t first,
                     size_t end)
{
    for (struct latput_measurement *member = set->members + first; member < set->members + end;
         member++) {
        member->slot->request.is_compared = latput_is_comparison(set);
        member->slot->request.is_unpinned |=
            step == LATPUT_CHECK && member->experiment->steps[step];
        if (is_alive(member) && member->experiment->steps[step])
            ask(member, step, set->seed);
    }
    return answer_requests(set, 0);
}

static struct latput_goal goal_of(const struct latput_measurement_set *set,
                                  const struct latput_measurement *member)
{
    struct latput_goal goal = {set->shared->precision, member->experiment->min_rounds};

    goal.min_rounds = goal.min_rounds ? goal.min_rounds : LATPUT_MIN_ROUNDS;
    FOR_EACH_MEMBER(other, set)
    if ((other == member || latput_is_comparison(set)) &&
        other->sampling_seconds > LATPUT_LONG_ROUND_SHARE *
                                      fmax(set->shared->max_seconds, LATPUT_DEFAULT_MAX_SECONDS) *
                                      (double)other->history.count)
        goal.min_rounds = LATPUT_MIN_LONG_ROUNDS;
    return goal;
}

static void reduce(const struct latput_measurement_set *set, struct latput_measurement *member)
{
    const struct latput_goal goal = goal_of(set, member);
    const struct latput_measurement *baseline = member->baseline;
    struct latput_job_result *result = &member->result;

    result->metric_count = 0;
    member->experiment->reduce(member->parameters, member->slot->plan, &member->history, &goal,
                               result);
    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        const struct latput_metric *own = latput_headline(result, i),
                                   *other = baseline && is_alive(baseline)
                                                ? latput_headline(&baseline->result, i)
                                                : NULL;
        result->ratios[i] = own && other && member->history.count > 0
                                ? latput_ratio_of(own, other,
                                                  (double)latput_max(baseline->result.lanes, 1) /
                                                      (double)latput_max(result->lanes, 1),
                                                  &goal, latput_history_work(&member->history))
                                : (struct latput_ratio){.converged = !own || !other};
    }
}

/* Whether the rounds after the first, with their short warm-ups, are slower than it: clearly so, or
 * only some of them. */
static bool is_slow_to_settle(const struct latput_measurement *member, double precision)
{
    for (int i = 0; i < LATPUT_HEADLINES; i++) {
        const struct latput_metric *metric = latput_headline(&member->result, i);
        double cycles = metric ? metric->figure.cycles : 0,
               error = metric ? metric->figure.high - cycles : 0;
        if (metric && metric->rounds[0] < cycles &&
            (error > LATPUT_UNSETTLED_PRECISIONS * precision * cycles ||
             metric->figure.modes[1] > 0 ||
             cycles - metric->rounds[0] > LATPUT_SETTLING_CHANGE * cycles + 2 * error))
            return true;
    }
    return false;
}

static void drop_unsettled_rounds(const struct latput_measurement_set *set,
                                  struct latput_measurement *member)
{
    member->is_slow_to_settle = true;
    member->dropped_rounds = member->history.count - 1;
    for (size_t round = 1; round < member->history.count; round++)
        memset(member->history.rounds[round]->costs, 0,
               sizeof member->history.rounds[round]->costs);
    reduce(set, member);
}

/* Looking after every round would catch more intervals at a lucky narrow moment. */
static void review_if_due(const struct latput_measurement_set *set,
                          struct latput_measurement *member)
{
    size_t rounds = member->history.count;

    if (rounds > 0 && (rounds < goal_of(set, member).min_rounds || rounds < member->next_review))
        return;
    member->next_review = rounds + rounds / 4 + 1;
    reduce(set, member);
    if (!member->first_round_settled || member->is_slow_to_settle ||
        !is_slow_to_settle(member, set->shared->precision))
        return;
    /* Rivals must not differ just because only one of them showed it. */
    FOR_EACH_MEMBER(other, set)
    if (other == member || (latput_is_comparison(set) && is_alive(other) &&
                            other->first_round_settled && !other->is_slow_to_settle))
        drop_unsettled_rounds(set, other);
}

/* With ALL, metrics that are precise enough go on too. */
static uint64_t wanted_loops(const struct latput_measurement *member, size_t min_rounds, bool all)
{
    uint64_t loops = 0;

    for (size_t i = 0; i < member->result.metric_count; i++) {
        const struct latput_metric *metric = &member->result.metrics[i];
        bool is_young = metric->figure.rounds < min_rounds;
        if (is_young || (metric->needs_precision && (all || !metric->figure.converged)))
            loops |= metric->loops;
        /* These only settle a yes or no, which every other round does. */
        if (is_young && member->history.count % 2 == 0)
            loops |= metric->judging_loops;
    }
    return loops;
}

/* A gate needs only to know that a ratio is near 1, or above its limit. */
static bool is_judged(const struct latput_measurement_set *set,
                      const struct latput_measurement *member, int headline)
{
    const struct latput_ratio *ratio = &member->result.ratios[headline];
    const struct latput_metric *metric = latput_headline(&member->result, headline);
    const double limit = set->shared->ratio_limit, reach = LATPUT_GATE_REACH * (limit - 1);

    return !metric || ratio->converged || metric->figure.at_floor || metric->figure.not_chained ||
           ratio->low > limit ||
           (ratio->ratio <= limit && ratio->high <= 1 + reach && ratio->low >= 1 - reach);
}

static bool wants_more(const struct latput_measurement_set *set,
                       const struct latput_measurement *member)
{
    const struct latput_ratio *ratios = member->result.ratios;
    if (set->shared->ratio_limit > 0 && latput_is_comparison(set))
        return member->history.count - member->dropped_rounds < goal_of(set, member).min_rounds ||
               !is_judged(set, member, 0) || !is_judged(set, member, 1);
    return wanted_loops(member, goal_of(set, member).min_rounds, false) || !ratios[0].converged ||
           !ratios[1].converged;
}

/* A process costs more than its samples do, so many of them go into few rounds, if that helps. */
static unsigned effort_of(const struct latput_measurement_set *set,
                          const struct latput_measurement *member)
{
    bool helps = set->shared->precision < LATPUT_DEFAULT_PRECISION / 2;

    for (size_t i = 0; i < member->result.metric_count; i++)
        helps |= member->result.metrics[i].needs_precision &&
                 member->result.metrics[i].gains_from_effort &&
                 (latput_is_comparison(set) || !member->result.metrics[i].figure.converged);
    return member->is_slow_to_settle ? LATPUT_SETTLED_EFFORT : helps ? LATPUT_HIGH_EFFORT : 1;
}

/* How much of its time a member has used. Jobs that go their own ways share only their patience,
 * since a wait falls on whichever is next. */
static double time_used(const struct latput_measurement_set *set,
                        const struct latput_measurement *member)
{
    double used = member->sampling_seconds / set->shared->max_seconds;

    if (set->count == 1 || latput_is_comparison(set))
        used = fmax(used, member->round_seconds / set->max_seconds_with_waits);
    if (set->shared->patience_seconds <= 0 &&
        member->history.count >= goal_of(set, member).min_rounds)
        used = 1;
    return member->history.count - member->dropped_rounds < LATPUT_FEWEST_ROUNDS ? fmin(used, 0.99)
                                                                                 : used;
}

static void finish(const struct latput_measurement_set *set, struct latput_measurement *member)
{
    struct latput_job_result *result = &member->result;
    const struct latput_history *history = &member->history;
    double share;

    member->is_finished = true;
    if (!is_alive(member))
        return;
    reduce(set, member);
    result->status =
        latput_calibration_error(history, &share, &result->error) ? LATPUT_DONE : LATPUT_FAILED;
    for (size_t round = 0; round < history->count; round++) {
        result->ghz += history->rounds[round]->conditions.ghz / (double)history->count;
        for (size_t loop = 0; loop < LATPUT_MAX_LOOPS; loop++)
            result->calls +=
                result->working_loops >> loop & 1 ? history->rounds[round]->costs[loop].calls : 0;
    }
}

/* Asks for another round of COUNT members that keep in step, or finishes them. Returns the share of
 * their work that is done. */
static double schedule(struct latput_measurement_set *set, struct latput_measurement *first,
                       size_t count, uint64_t seed)
{
    bool wanting = false;
    double used = 0;

    for (struct latput_measurement *member = first; member < first + count; member++)
        if (is_alive(member)) {
            review_if_due(set, member);
            wanting |= wants_more(set, member);
            used = fmax(used, time_used(set, member));
        }
    for (struct latput_measurement *member = first; member < first + count; member++) {
        struct latput_request *request = &member->slot->request;
        size_t min_rounds = goal_of(set, member).min_rounds;
        if (!wanting || used >= 1) {
            finish(set, member);
        } else if (is_alive(member)) {
            ask(member, LATPUT_SAMPLE, seed);
            request->loops = wanted_loops(member, min_rounds, count > 1);
            request->settles = member->history.count == 0 || member->is_slow_to_settle;
            request->effort = effort_of(set, member);
            used = fmax(used, fmin((double)member->history.count / (double)min_rounds, 1) / 2);
        }
    }
    return first->is_finished ? 1 : used;
}

bool latput_measure(struct latput_measurement_set *set)
{
    const size_t together = latput_is_comparison(set) ? set->count : 1;
    uint64_t seeds = set->seed;

    set->shared->patience_seconds =
        together == set->count ? set->max_seconds_with_waits
                               : fmax(set->max_seconds_with_waits, LATPUT_DEFAULT_MAX_SECONDS);
    FOR_EACH_MEMBER(member, set)
    member->history =
        (struct latput_history){.base = &set->shared->base, .events = &set->shared->events};
    /* Rivals need to know whether their baseline passed. */
    size_t baselines = together > 1;
    if (!run_step(set, LATPUT_CHECK, 0, baselines) ||
        !run_step(set, LATPUT_CHECK, baselines, set->count) ||
        !run_step(set, LATPUT_PREPARE, 0, set->count))
        return false;
    while (set->done < 1) {
        uint64_t seed = latput_random(&seeds);
        double done = 0;
        for (size_t first = 0; first < set->count; first += together)
            done += set->members[first].is_finished
                        ? 1
                        : schedule(set, set->members + first, together, seed);
        set->done = done * (double)together / (double)set->count;
        /* No rival always comes first. */
        if (!answer_requests(set, together > 1 ? latput_scale(seed, together) : 0))
            return false;
    }
    return true;
}
