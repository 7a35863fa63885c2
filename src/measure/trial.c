#include "measure/trial.h"

#include <math.h>

bool latput_trial_add(struct latput_trial *trial, const struct latput_round *round,
                      struct latput_timebase *base, struct latput_error *error)
{
    /* Tight: samples beside a canary only 3% slow were seen to be 5% slow themselves. */
    if (!round->conditions.disturbed)
        base->canary_limit = fmin(base->canary_limit, 1.022 * round->conditions.canary);
    trial->history.loops = trial->schedule.loops;
    return latput_history_add(&trial->history, round) || latput_fail(error, "out of memory");
}

bool latput_trial_review(struct latput_trial *trial, const struct latput_goal *goal, bool force)
{
    size_t rounds = trial->history.count;

    if (!force && (rounds < goal->min_rounds || rounds < trial->next_review))
        return false;
    /* Looking after every round would catch more intervals at a lucky narrow moment. */
    trial->next_review = rounds + rounds / 4 + 1;
    for (size_t i = 0; i < trial->schedule.figures; i++)
        trial->figures[i] = latput_figure_of(&trial->history, &trial->schedule.recipes[i], goal);
    return true;
}

static uint64_t bit(int loop)
{
    return loop == LATPUT_NO_LOOP ? 0 : (uint64_t)1 << loop;
}

/* A chain that binds its loop outranks one that does not, whose figure is only a bound. */
static bool outranks(const struct latput_figure *figure, const struct latput_figure *other)
{
    if (figure->not_chained != other->not_chained)
        return other->not_chained;
    return figure->cycles > other->cycles;
}

int latput_trial_latency(const struct latput_trial *trial)
{
    int longest = -1;
    for (int i = 0; i < (int)trial->schedule.figures; i++) {
        enum latput_role role = trial->schedule.recipes[i].role;
        if ((role == LATPUT_LATENCY || role == LATPUT_PASS) &&
            (longest < 0 || outranks(&trial->figures[i], &trial->figures[longest])))
            longest = i;
    }
    return longest;
}

int latput_trial_throughput(const struct latput_trial *trial)
{
    for (int i = 0; i < (int)trial->schedule.figures; i++) {
        enum latput_role role = trial->schedule.recipes[i].role;
        if (role == LATPUT_THROUGHPUT || role == LATPUT_PASS)
            return i;
    }
    return -1;
}

/* A function's path that binds nothing is no figure of its own, and is not worth refining. */
static bool is_outranked_bound(const struct latput_trial *trial, size_t index)
{
    return trial->figures[index].not_chained && (int)index != latput_trial_latency(trial);
}

uint64_t latput_trial_wanted(const struct latput_trial *trial, bool all)
{
    uint64_t wanted = 0;

    for (size_t i = 0; i < trial->schedule.figures; i++) {
        const struct latput_recipe *recipe = &trial->schedule.recipes[i];
        const struct latput_figure *figure = &trial->figures[i];
        if ((figure->converged && !all) || is_outranked_bound(trial, i) ||
            (recipe->role == LATPUT_EXTREME && figure->rounds >= LATPUT_MIN_ROUNDS))
            continue;
        wanted |= bit(recipe->loop) | bit(recipe->link) | bit(recipe->bare);
        /* These only settle a yes or no, which every other round does. */
        if (figure->rounds < LATPUT_MIN_ROUNDS && trial->history.count % 2 == 0)
            wanted |= bit(recipe->longer) | bit(recipe->longer_link) | bit(recipe->floor);
    }
    return wanted;
}

unsigned latput_trial_effort(const struct latput_trial *trial, double precision)
{
    return precision < 0.005 || trial->history.count >= LATPUT_MIN_ROUNDS ? 4 : 1;
}

bool latput_trial_expired(const struct latput_trial *trial, double seconds_left)
{
    return seconds_left <= 0 && trial->history.count >= 3;
}
