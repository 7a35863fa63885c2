#include "lib/check/search.h"

#include "lib/check/failure.h"
#include "lib/check/shrink.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <signal.h>

enum { MOST_SLOW_INPUTS = 3 };

void latput_search_begin(struct latput_search *search)
{
    struct latput_manner *manner = &search->pair->manner;
    const bool is_timed = search->variation == LATPUT_AS_TIMED && search->scope == LATPUT_STATED;
    const double seconds = fmax(LATPUT_SLOW_INPUT_FACTOR * search->input_seconds,
                                search->scope == LATPUT_STATED ? LATPUT_SLOW_INPUT_SECONDS : 0);

    /* A call that changes a state cannot be made again, to see it crash. */
    manner->recovers = !is_timed || !latput_has_states(search->pair->guarded->inputs);
    manner->most_ticks =
        is_timed ? 0 : (unsigned)fmin(1 + seconds / LATPUT_WATCH_TICK_SECONDS, 250);
    /* Any number there may be a length that nothing ties to its buffer. */
    manner->has_noise = search->scope < LATPUT_UNSTATED;
    search->pair->details = search->details;
}

static void warn(const struct latput_search *search, enum latput_warning kind, const char *start,
                 const char *text, const char *end)
{
    char *warning = search->findings->warnings[kind];

    if (!*warning)
        latput_append(warning, LATPUT_MAX_TEXT, "%s%s%s", start, text, end);
}

static void note_agreement(const struct latput_search *search)
{
    const struct latput_guarded_call *guarded = search->pair->guarded;
    const struct latput_outcome *outcome = &search->pair->outcome;
    struct latput_findings *findings = search->findings;
    char *warning = findings->warnings[LATPUT_ERRNO_WARNING];

    if (outcome->ulps > findings->worst_ulps) {
        findings->worst_ulps = outcome->ulps;
        *findings->worst_input = '\0';
        latput_row_describe(findings->worst_input, guarded->signature, guarded->inputs,
                            guarded->row, guarded->activity->listed_row);
    }
    if (outcome->error_numbers[LATPUT_BASELINE] != outcome->error_numbers[LATPUT_RIVAL] &&
        !*warning && !search->pair->narrow) {
        latput_append(warning, LATPUT_MAX_TEXT, "leaves errno %d where %.150s leaves %d",
                      outcome->error_numbers[LATPUT_RIVAL], search->pair->baseline_name,
                      outcome->error_numbers[LATPUT_BASELINE]);
        latput_guarded_name_input(guarded, warning);
    }
}

/* Code that counts on aligned buffers mostly crashes on others, which no caller can miss. */
static bool needs_alignment(const struct latput_search *search)
{
    struct latput_pair *pair = search->pair;
    const struct latput_outcome outcome = pair->outcome;
    struct latput_error cause = pair->cause;
    bool is_loose = false;

    for (size_t i = 0; i < pair->guarded->inputs->buffer_count; i++)
        is_loose |= pair->guarded->placements[i].is_loose &&
                    !pair->guarded->buffers[i].extent.align_was_given;
    if (!is_loose || !pair->manner.misaligns ||
        (outcome.side == LATPUT_RIVAL && outcome.ending != LATPUT_CRASHED))
        return false;
    pair->manner.misaligns = false;
    /* States that are apart are now out of step, so whether it returns is all that counts. */
    if (pair->are_apart ? latput_rival_returns(pair) : latput_pair_run(pair)) {
        if (outcome.side == LATPUT_RIVAL)
            warn(search, LATPUT_ALIGNMENT_WARNING, cause.text, " on a buffer that is not aligned",
                 "; if callers align it, say so with align=");
        return true;
    }
    pair->manner.misaligns = true;
    pair->outcome = outcome;
    pair->cause = cause;
    return false;
}

static void note_baseline_failure(struct latput_search *search)
{
    struct latput_pair *pair = search->pair;
    struct latput_error error;

    latput_failure_describe(pair, &error);
    if (search->scope != LATPUT_STATED)
        return;
    if (search->variation != LATPUT_AS_TIMED && !latput_rival_returns(pair)) {
        warn(search, LATPUT_BOTH_FAIL_WARNING, "it fails where the baseline does, which ",
             error.text, "");
        return;
    }
    *search->error = error;
    search->number = pair->guarded->number;
    search->verdict = LATPUT_BASELINE_FAILED;
    search->has_crashed = pair->outcome.has_faulted;
    search->is_over = true;
}

static void note_rival_failure(struct latput_search *search)
{
    struct latput_pair *pair = search->pair;
    const struct latput_outcome *outcome = &pair->outcome;
    const double ulps = outcome->differs ? outcome->ulps : INFINITY;

    if (pair->details)
        latput_failure_describe(pair, &search->first_error);
    pair->details = NULL;
    search->absolute = fmax(search->absolute, outcome->differs ? outcome->absolute : INFINITY);
    if (ulps > search->ulps) {
        search->ulps = ulps;
        search->outcome = *outcome;
        search->number = pair->guarded->number;
        search->listed_row = pair->guarded->activity->listed_row;
        memcpy(search->row, pair->guarded->row, pair->guarded->signature->row_bytes);
    }
    search->is_over |= isinf(ulps) || search->scope == LATPUT_OUTSIDE;
}

static void note_doubt(const struct latput_search *search)
{
    struct latput_error error;

    latput_failure_describe(search->pair, &error);
    if (search->pair->outcome.side == LATPUT_RIVAL)
        warn(search, LATPUT_OUTSIDE_WARNING, "beyond the timed inputs, it ", error.text, "");
}

static void give_up(struct latput_search *search)
{
    char *warning = search->findings->warnings[LATPUT_INCOMPLETE_WARNING];

    search->is_over = true;
    if (search->scope != LATPUT_STATED || *warning)
        return;
    latput_append(warning, LATPUT_MAX_TEXT,
                  "some inputs take far longer than the rest, so a check ended after %zu of %zu",
                  search->tried, latput_max(search->tried, search->count));
    latput_guarded_name_input(search->pair->guarded, warning);
}

/* Code can be right on an input and yet take seconds over it, as a naive fmod does. */
static void mind_the_time(struct latput_search *search)
{
    const double expected = search->input_seconds * (double)search->count,
                 limit = search->scope == LATPUT_STATED
                             ? LATPUT_STATED_SECONDS + LATPUT_INPUT_COST_STEP * expected
                             : LATPUT_UNSTATED_SECONDS;

    if (search->tried++ % 16 != 0 && search->pair->guarded->seconds < 1e-4)
        return;
    const double now = latput_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (search->tried == 1)
        search->start_seconds = now;
    /* The count is not known while the first inputs show what one costs. */
    if (now - search->start_seconds > limit && search->count > 0)
        give_up(search);
}

bool latput_search_try(struct latput_search *search)
{
    struct latput_pair *pair = search->pair;
    const struct latput_outcome *outcome = &pair->outcome;
    struct latput_error refusal;

    if (!latput_guarded_load(pair->guarded, &refusal)) {
        if (search->variation == LATPUT_AS_TIMED) {
            *search->error = refusal;
            search->verdict = LATPUT_INPUT_FAILED;
            search->is_over = true;
        }
        return false;
    }
    pair->waits_for_rival = search->scope == LATPUT_STATED;
    bool agrees = latput_pair_run(pair);
    search->findings->compared_inputs += search->scope == LATPUT_STATED;
    mind_the_time(search);
    if (outcome->ending == LATPUT_RETURNED && search->scope != LATPUT_OUTSIDE)
        note_agreement(search);
    if (agrees)
        return true;
    /* One side has then had a call that the other has not. */
    search->spoils_states |= outcome->ending != LATPUT_RETURNED && pair->are_apart;
    if (pair->guarded->signal == SIGPROF && ++search->slow_inputs >= MOST_SLOW_INPUTS)
        give_up(search);
    /* Being slow is no failure, nor is leaving a buffer that was made for other numbers. */
    if (outcome->ending == LATPUT_ABANDONED ||
        (search->scope == LATPUT_UNSTATED && outcome->ending == LATPUT_BREACHED &&
         pair->guarded->inputs->buffer_count > 0))
        note_doubt(search);
    else if (outcome->ending == LATPUT_RETURNED || !needs_alignment(search))
        (outcome->side == LATPUT_BASELINE ? note_baseline_failure : note_rival_failure)(search);
    search->is_over |= search->spoils_states;
    return false;
}

void latput_search_all(struct latput_search *search)
{
    struct latput_guarded_call *guarded = search->pair->guarded;
    const size_t most_bytes = latput_max(search->count, 256) * LATPUT_BYTES_PER_INPUT;
    size_t bytes = 0;

    for (size_t number = search->first; number < search->count && !search->is_over; number++) {
        latput_guarded_draw(guarded, search->variation, number);
        latput_search_try(search);
        bytes +=
            guarded->rows.listed > 1 && number < guarded->rows.listed ? 0 : guarded->loaded_bytes;
        if (number + 1 >= LATPUT_FEWEST_INPUTS && bytes > most_bytes)
            return;
    }
}

static bool fails_again(struct latput_search *search)
{
    struct latput_error ignored;

    return latput_guarded_load(search->pair->guarded, &ignored) && !latput_pair_run(search->pair) &&
           latput_rival_failed(&search->pair->outcome);
}

/* Whether the failure could be made again, and so is on the loaded input. */
static bool examine(struct latput_search *search, struct latput_error *error,
                    enum latput_reason *reason)
{
    struct latput_pair *pair = search->pair;
    struct latput_guarded_call *guarded = pair->guarded;

    latput_guarded_draw(guarded, search->variation, search->number);
    memcpy(guarded->row, search->row, guarded->signature->row_bytes);
    guarded->activity->listed_row = search->listed_row;
    /* A rival may hang where it was only wrong before. */
    pair->waits_for_rival = false;
    pair->manner.most_ticks =
        pair->manner.most_ticks
            ? pair->manner.most_ticks
            : (unsigned)fmin(2 + LATPUT_SLOW_INPUT_FACTOR * search->input_seconds /
                                     LATPUT_WATCH_TICK_SECONDS,
                             250);
    if (pair->changes_state || !pair->manner.recovers || search->tries == 0 ||
        !fails_again(search) || (*reason = latput_find_reason(pair)) == LATPUT_BY_CHANCE ||
        !fails_again(search))
        return false;
    /* A C++ runtime says what was thrown only the first time. */
    if (guarded->signal != SIGABRT)
        latput_shrink(pair, latput_max(search->count, 1), search->tries);
    if (!fails_again(search))
        return false;
    *reason = latput_find_reason(pair);
    pair->details = search->details;
    if (!fails_again(search))
        return false;
    latput_failure_describe(pair, error);
    return true;
}

void latput_search_end(struct latput_search *search)
{
    struct latput_failure *failure = &search->findings->failure;
    struct latput_pair *pair = search->pair;
    struct latput_error error = search->first_error;
    enum latput_reason reason = LATPUT_BY_VALUES;

    if (search->verdict != LATPUT_PASSED || search->ulps == 0 ||
        (search->ulps <= failure->ulps && search->absolute <= failure->absolute))
        return;
    bool is_loaded = examine(search, &error, &reason);
    if (search->scope == LATPUT_OUTSIDE) {
        *search->findings->warnings[LATPUT_OUTSIDE_WARNING] = '\0';
        warn(search, LATPUT_OUTSIDE_WARNING, "outside the stated or default range: ", error.text,
             "");
        return;
    }
    pair->outcome = is_loaded ? pair->outcome : search->outcome;
    *failure = (struct latput_failure){fmax(failure->ulps, search->ulps),
                                       fmax(failure->absolute, search->absolute)};
    memcpy(failure->details, search->details, sizeof failure->details);
    latput_failure_advise(failure, pair, reason,
                          search->is_contract || search->scope != LATPUT_STATED);
    if (is_loaded)
        latput_failure_pin(failure, pair->guarded, search->unpinned);
    *search->error = error;
    search->verdict = LATPUT_FUNCTION_FAILED;
    search->has_crashed = pair->outcome.has_faulted;
    search->number = pair->guarded->number;
}
