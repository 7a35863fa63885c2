#include "worker/batch.h"

#include "worker/errand.h"
#include "worker/process.h"

#include <math.h>

/* An instruction's loop has no inputs or calls to vary, and a table has thousands. */
enum { MIN_ASSEMBLY_ROUNDS = 6 };

#define FOR_EACH_ENTRY(entry, batch)                \
    for (struct entry * (entry) = (batch)->entries; \
         (entry) < (batch)->entries + (batch)->board->job_count; (entry)++)

static struct latput_goal goal_of(const struct batch *batch)
{
    return (struct latput_goal){batch->suite->settings->precision,
                                batch->entries->job->signature ? LATPUT_MIN_ROUNDS
                                                               : MIN_ASSEMBLY_ROUNDS,
                                &batch->board->base, &batch->board->events};
}

static size_t members_of(const struct batch *batch, const struct entry *first)
{
    return group_size(first->job, batch->entries->job + batch->board->job_count);
}

/* In a batch a wait falls on whichever job is next, so there only the shared patience limits it. */
static double seconds_left(const struct batch *batch, const struct entry *entry)
{
    if (members_of(batch, batch->entries) < batch->board->job_count)
        return INFINITY;
    return batch->suite->settings->max_seconds_with_waits - entry->round_seconds;
}

static void record_death(struct batch *batch, const struct outcome *outcome)
{
    struct board *board = batch->board;
    struct entry *entry = &batch->entries[board->current];
    char input[MAX_TEXT] = "";

    if (board->row_is_known)
        latput_row_text(input, sizeof input, entry->job, board->row);
    latput_fail(&entry->post->error, "%.240s%s%.140s", outcome->how.text,
                *input ? ", on input " : "", input);
    entry->fatal_signal = outcome->signal;
}

static struct outcome run_process(struct batch *batch, enum errand errand)
{
    struct board *board = batch->board;
    struct latput_error ignored;

    board->errand = errand;
    board->row_is_known = false;
    for (size_t i = board->job_count; i-- > 0;) {
        board->posts[i].done = false;
        board->posts[i].seconds = 0;
        board->current = board->posts[i].due ? i : board->current;
    }
    latput_place_pin(&board->base.place, &ignored);
    return latput_process_run(board, batch->suite->settings->timeout_seconds);
}

/* A timed loop cannot say which call or which rival failed, so try the same inputs one by one. */
static bool find_culprit(struct batch *batch, const struct outcome *outcome)
{
    struct board *board = batch->board;
    size_t suspect = board->current;
    const struct entry *first = batch->entries[suspect].baseline ? batch->entries[suspect].baseline
                                                                 : &batch->entries[suspect];
    bool found = false;

    FOR_EACH_ENTRY (entry, batch)
        entry->post->due =
            entry >= first && entry < first + members_of(batch, first) && !entry_failed(entry);
    struct outcome again = run_process(batch, ERRAND_SEARCH);
    if (again.ending == ENDED_BADLY)
        record_death(batch, &again);
    FOR_EACH_ENTRY (entry, batch)
        found |= entry->post->due && entry_failed(entry);
    board->row_is_known = false;
    for (size_t i = 0; !found && i < board->job_count; i++)
        if (board->posts[i].due) {
            board->current = i;
            record_death(batch, outcome);
        }
    return again.ending != ENDED_INTERRUPTED;
}

static void collect(struct batch *batch, enum errand errand, double seconds)
{
    double groups = 0;

    FOR_EACH_ENTRY (entry, batch) {
        groups += entry->post->due && !entry->baseline;
        seconds -= entry->baseline ? 0 : entry->post->seconds;
    }
    FOR_EACH_ENTRY (entry, batch) {
        struct post *post = entry->post;
        if (!post->done)
            continue;
        double own = post->seconds + fmax(seconds, 0) / fmax(groups, 1);
        entry->seconds += own;
        if (errand != ERRAND_ROUND || entry_failed(entry))
            continue;
        entry->round_seconds += own;
        entry->sampling_seconds += own - post->round.conditions.waited_seconds;
        latput_trial_add(&entry->trial, &post->round, &batch->board->base, &post->error);
        /* The pilot did not wait for a quiet core, and sample sizes must not vary with its luck. */
        if (entry->job->signature && entry->trial.history.count == 1)
            latput_plan_refine(&post->plan, &post->round);
    }
}

/* One process, for the jobs that are due. Any that it did not get to are due next time. */
static bool run_errand(struct batch *batch, enum errand errand)
{
    double start = latput_seconds();
    struct outcome outcome = run_process(batch, errand);

    if (outcome.ending == ENDED_INTERRUPTED)
        return false;
    collect(batch, errand, latput_seconds() - start);
    if (outcome.ending == ENDED_WELL)
        return true;
    if (errand == ERRAND_ROUND && batch->entries->job->signature)
        return find_culprit(batch, &outcome);
    record_death(batch, &outcome);
    return true;
}

static bool prepare_functions(struct batch *batch)
{
    for (bool any = true; any;) {
        if (!run_errand(batch, ERRAND_PREPARE))
            return false;
        any = false;
        FOR_EACH_ENTRY (entry, batch) {
            entry->post->due &= !entry->post->done && !entry_failed(entry);
            any |= entry->post->due;
        }
    }
    return true;
}

static struct latput_ratio ratio_of(const struct entry *rival,
                                    int (*pick)(const struct latput_trial *),
                                    const struct latput_goal *goal)
{
    const struct latput_trial *other = &rival->trial, *base = &rival->baseline->trial;
    int i = pick(other), j = pick(base);

    if (i < 0 || j < 0 || entry_failed(rival->baseline))
        return (struct latput_ratio){.converged = true};
    return latput_ratio_of(
        (struct latput_side){&other->history, &other->schedule.recipes[i], &other->figures[i]},
        (struct latput_side){&base->history, &base->schedule.recipes[j], &base->figures[j]}, goal);
}

/* Brings a group's figures and ratios up to date, and returns whether they need more rounds. */
static bool review_group(struct entry *first, size_t count, const struct latput_goal *goal,
                         bool force)
{
    bool wanting = false;

    for (struct entry *entry = first; entry < first + count; entry++) {
        if (entry_failed(entry))
            continue;
        if (latput_trial_review(&entry->trial, goal, force) && entry->baseline) {
            entry->latency_ratio = ratio_of(entry, latput_trial_latency, goal);
            entry->throughput_ratio = ratio_of(entry, latput_trial_throughput, goal);
        }
        wanting |= latput_trial_wanted(&entry->trial, false) ||
                   (entry->baseline &&
                    !(entry->latency_ratio.converged && entry->throughput_ratio.converged));
    }
    return wanting;
}

/* The cost that sizes a group's samples: the fastest's, unless the slowest would then take too
 * long. */
static double common_cycles(const struct entry *first, size_t count, bool of_latency)
{
    double least = INFINITY, most = 0;

    for (const struct entry *entry = first; entry < first + count; entry++) {
        const struct latput_plan *plan = &entry->post->plan;
        double cycles = entry_failed(entry) ? NAN
                        : of_latency        ? plan->latency_cycles
                                            : plan->throughput_cycles;
        least = fmin(least, cycles);
        most = fmax(most, cycles);
    }
    return fmax(least, most / 16);
}

/* Rivals must see the same inputs, in samples of the same size. */
static void share_inputs(struct entry *first, size_t count)
{
    double throughput_cycles = common_cycles(first, count, false);
    double latency_cycles = common_cycles(first, count, true);
    struct latput_supply supply = first->post->supply;

    for (const struct entry *entry = first; entry < first + count; entry++) {
        const struct latput_supply *own = &entry->post->supply;
        if (!entry_failed(entry) &&
            (entry_failed(first) || own->single_use || own->rows < supply.rows))
            supply = *own;
    }
    for (struct entry *entry = first; entry < first + count; entry++) {
        entry->post->plan.throughput_cycles = throughput_cycles;
        entry->post->plan.latency_cycles = latency_cycles;
        entry->post->supply = supply;
    }
}

/* Marks a group as due for another round, or as finished. */
static bool schedule_group(struct batch *batch, struct entry *first, size_t count)
{
    const struct latput_settings *settings = batch->suite->settings;
    const struct latput_goal goal = goal_of(batch);
    bool due = !first->finished && review_group(first, count, &goal, false);

    for (struct entry *entry = first; entry < first + count; entry++) {
        bool impatient =
            batch->board->patience_seconds <= 0 && entry->trial.history.count >= goal.min_rounds;
        if (!entry_failed(entry) &&
            (impatient ||
             latput_trial_expired(&entry->trial, settings->max_seconds - entry->sampling_seconds) ||
             latput_trial_expired(&entry->trial, seconds_left(batch, entry))))
            due = false;
    }
    if (due && count > 1)
        share_inputs(first, count);
    if (!due && !first->finished)
        review_group(first, count, &goal, true);
    for (struct entry *entry = first; entry < first + count; entry++) {
        struct post *post = entry->post;
        if (!due && !entry->finished && !entry_failed(entry))
            latput_calibration_holds(&entry->trial.history, &goal, &post->error);
        entry->finished = !due;
        post->due = due && !entry_failed(entry);
        post->wanted = latput_trial_wanted(&entry->trial, count > 1);
        post->effort = latput_trial_effort(&entry->trial, goal.precision);
        post->seconds_left = seconds_left(batch, entry);
        memset(post->round.costs, 0, entry->trial.schedule.loops * sizeof *post->round.costs);
    }
    return due;
}

static bool schedule_round(struct batch *batch)
{
    bool any = false;
    FOR_EACH_ENTRY (entry, batch)
        if (!entry->baseline)
            any |= schedule_group(batch, entry, members_of(batch, entry));
    return any;
}

static void start_entries(struct batch *batch)
{
    struct board *board = batch->board;
    const struct entry *baseline = NULL;

    for (size_t i = 0; i < board->job_count; i++) {
        const struct latput_job *job = &batch->suite->jobs[board->first_job + i];
        batch->entries[i] =
            (struct entry){job, &board->posts[i], .baseline = job->is_rival ? baseline : NULL};
        baseline = job->is_rival ? baseline : &batch->entries[i];
        memset(&board->posts[i], 0, offsetof(struct post, plan));
        board->posts[i].due = true;
        board->posts[i].seconds_left = batch->suite->settings->max_seconds;
    }
    board->patience_seconds =
        fmax(batch->suite->settings->max_seconds_with_waits, LATPUT_DEFAULT_MAX_SECONDS);
}

bool latput_batch_run(struct batch *batch)
{
    struct board *board = batch->board;
    uint64_t seeds = batch->suite->settings->seed;
    bool with_events = board->events.count > 0;

    start_entries(batch);
    board->seed = latput_random(&seeds);
    if (batch->entries->job->signature && !prepare_functions(batch))
        return false;
    FOR_EACH_ENTRY (entry, batch)
        entry->trial.schedule = entry->job->signature
                                    ? latput_plan_schedule(&entry->post->plan, with_events)
                                    : latput_assembly_schedule(entry->job, with_events);
    while (schedule_round(batch)) {
        board->seed = latput_random(&seeds);
        if (!run_errand(batch, ERRAND_ROUND))
            return false;
    }
    return true;
}

void latput_batch_free(struct batch *batch)
{
    FOR_EACH_ENTRY (entry, batch)
        latput_history_free(&entry->trial.history);
}
