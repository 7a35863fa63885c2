#include "lib/check/check.h"

#include "lib/check/comparison.h"
#include "lib/check/failure.h"
#include "lib/check/leak.h"
#include "lib/stats/thresholds.h"
#include "lib/type/value.h"

#include <math.h>
#include <stdio.h>

/* Effects are explored on the first rows, as far as that is quick. */
enum { EXPLORED_ROWS = 4, EXPLORED_BYTES = 1 << 20 };
#define EXPLORED_CALL_SECONDS 1e-3
#define LEAK_CALL_SECONDS 1e-2

struct checker {
    const struct latput_check *check;
    struct latput_guarded_call *guarded;
    struct latput_findings *findings;
    struct latput_error *error;
    double seconds; /* of the quickest call */
};

static bool is_worth_exploring(const struct latput_guarded_call *guarded)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (guarded->buffers[i].extent.bytes > EXPLORED_BYTES)
            return false;
    return guarded->number < EXPLORED_ROWS && guarded->seconds < EXPLORED_CALL_SECONDS;
}

static bool note_effects(const struct checker *checker)
{
    struct latput_guarded_call *guarded = checker->guarded;
    struct latput_effects *effects = &checker->findings->effects;

    latput_note_writes(effects, guarded);
    if (effects->written & ~latput_states_of(guarded->inputs) && is_worth_exploring(guarded)) {
        if (!latput_note_dependencies(effects, guarded, checker->error))
            return false;
        effects->overruns_on_reuse |= !latput_guarded_survives_reuse(guarded);
    } else if (guarded->number == 0 && effects->written) {
        effects->is_read = UINT32_MAX;
    }
    return true;
}

static bool check_loaded(struct checker *checker)
{
    struct latput_guarded_call *guarded = checker->guarded;

    guarded->warning = NULL;
    if (latput_guarded_run(guarded, checker->error) != LATPUT_RETURNED ||
        !latput_inputs_are_intact(guarded, checker->error))
        return false;
    checker->seconds = fmin(checker->seconds, guarded->seconds);
    if (guarded->warning)
        snprintf(checker->findings->warnings[LATPUT_ABI_WARNING], LATPUT_MAX_TEXT, "%s",
                 guarded->warning);
    return guarded->inputs->buffer_count == 0 ||
           ((guarded->variation != LATPUT_AS_TIMED || note_effects(checker)) &&
            latput_guarded_run_flush(guarded, checker->error));
}

static enum latput_verdict check_rows(struct checker *checker, enum latput_variation variation,
                                      size_t count)
{
    struct latput_guarded_call *guarded = checker->guarded;
    const double end = latput_seconds() + checker->check->seconds;
    size_t bytes = 0;

    for (size_t number = 0; (number == 0 && variation == LATPUT_AS_TIMED) ||
                            (checker->check->seconds > 0 && latput_seconds() < end) ||
                            (number < count / latput_input_divisor(checker->seconds / 2) &&
                             bytes < count * LATPUT_BYTES_PER_INPUT);
         number++) {
        latput_guarded_draw(guarded, variation, number);
        if (!latput_guarded_load(guarded, checker->error))
            return LATPUT_INPUT_FAILED;
        if (!check_loaded(checker)) {
            latput_guarded_name_input(guarded, checker->error->text);
            return LATPUT_FUNCTION_FAILED;
        }
        bytes += guarded->loaded_bytes;
        /* A first call is cold, and says little of the next. */
        if (number == 0 && checker->seconds < EXPLORED_CALL_SECONDS)
            checker->seconds =
                fmin(checker->seconds, LATPUT_CHEAP_INPUT_SECONDS * LATPUT_INPUT_COST_STEP);
    }
    return LATPUT_PASSED;
}

/* The function against itself, with junk in its registers and noise around its buffers. */
static enum latput_verdict check_manners(const struct checker *checker)
{
    struct latput_guarded_call *guarded = checker->guarded;
    struct latput_failure *failure = &checker->findings->failure;
    struct latput_pair pair = {guarded,
                               .functions = {guarded->function, guarded->function},
                               .tolerance = {0, -1},
                               {true, true, false, true,
                                (unsigned)(LATPUT_SLOW_INPUT_SECONDS / LATPUT_WATCH_TICK_SECONDS)}};
    enum latput_reason reason = LATPUT_BY_VALUES;
    bool agrees = true;

    for (size_t number = 0;
         agrees && number < LATPUT_LONE_INPUTS / 4 / latput_input_divisor(checker->seconds / 8);
         number++) {
        latput_guarded_draw(guarded, LATPUT_EDGE_SIZES, number);
        agrees = !latput_guarded_load(guarded, checker->error) || latput_pair_run(&pair);
    }
    if (!agrees && pair.outcome.side == LATPUT_RIVAL)
        reason = latput_find_reason(&pair);
    pair.details = failure->details;
    bool fails = (reason == LATPUT_BY_JUNK || reason == LATPUT_BY_NOISE) && !latput_pair_run(&pair);
    if (fails) {
        latput_failure_describe(&pair, checker->error);
        latput_failure_advise(failure, &pair, reason, false);
    }
    if (fails && !checker->check->is_compared) {
        latput_append(checker->findings->warnings[LATPUT_UNDEFINED_WARNING], LATPUT_MAX_TEXT,
                      "%.*s: %s", (int)strcspn(failure->advice, ";"), failure->advice,
                      checker->error->text);
        *failure->advice = '\0';
        fails = false;
    }
    latput_pair_free(&pair);
    guarded->manner = (struct latput_manner){0};
    return fails ? LATPUT_FUNCTION_FAILED : LATPUT_PASSED;
}

static void check_leaks(const struct checker *checker)
{
    const struct latput_inputs *inputs = checker->guarded->inputs;
    const size_t bytes = latput_leaked_bytes(checker->guarded);
    const char *made = NULL;

    for (size_t i = 0; i < inputs->expression_count; i++)
        if (inputs->expressions[i].evaluate && !inputs->expressions[i].is_once &&
            latput_is_pointer(inputs->expressions[i].source.target.type))
            made = inputs->expressions[i].source.target.name;
    if (bytes > 0)
        snprintf(checker->findings->warnings[LATPUT_LEAK_WARNING], LATPUT_MAX_TEXT,
                 "%sleaks about %zu bytes on every call, so the figures include the growth of the "
                 "heap; if a caller frees them, do so in --after, as in --after 'free(%.60s)'",
                 made ? "it, or an argument's expression, " : "", bytes, made ? made : "result");
}

enum latput_verdict latput_check(const struct latput_check *check,
                                 struct latput_guarded_call *guarded,
                                 struct latput_findings *findings, struct latput_error *error)
{
    const struct latput_inputs *inputs = guarded->inputs;
    const size_t listed = latput_min(latput_listed_rows(inputs), LATPUT_LONE_LISTED_INPUTS);
    struct checker checker = {check, guarded, findings, error, INFINITY};

    guarded->function = check->function;
    guarded->phase = LATPUT_IN_CALL;
    enum latput_verdict verdict =
        check_rows(&checker, LATPUT_AS_TIMED,
                   latput_max(listed, inputs->buffer_count || latput_rows_vary(inputs, true)
                                          ? LATPUT_LONE_INPUTS
                                          : 2));
    if (verdict != LATPUT_PASSED || check->seconds > 0)
        return verdict;
    if (guarded->seconds < EXPLORED_CALL_SECONDS)
        latput_note_silent_stores(&findings->effects, guarded);
    if (check->may_leak && guarded->seconds < LEAK_CALL_SECONDS)
        check_leaks(&checker);
    if (inputs->buffer_count > 0)
        verdict = check_rows(&checker, LATPUT_EDGE_SIZES, LATPUT_LONE_INPUTS);
    /* A second side would need a second set-up. */
    if (verdict == LATPUT_PASSED && check->varies_manner && !latput_has_states(inputs))
        verdict = check_manners(&checker);
    return verdict;
}
