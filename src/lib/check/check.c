#include "lib/check/check.h"

#include <math.h>
#include <stdio.h>

/* Effects are explored on the first rows, as far as that is quick. */
enum { EXPLORED_ROWS = 4, EXPLORED_BYTES = 1 << 20, RIVAL_ROWS = 4 };
#define EXPLORED_CALL_SECONDS 1e-3

struct checker {
    const struct latput_check *check;
    struct latput_guarded_call *guarded;
    struct latput_findings *findings;
    struct latput_error *error;
    struct latput_outputs wanted, rivals;
    bool are_apart; /* the two sides' states own memory, so neither can be a copy of the other */
};

static bool is_worth_exploring(const struct latput_guarded_call *guarded, size_t row)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (guarded->buffers[i].extent.bytes > EXPLORED_BYTES)
            return false;
    return row < EXPLORED_ROWS && guarded->seconds < EXPLORED_CALL_SECONDS;
}

static bool run_function(const struct checker *checker)
{
    struct latput_guarded_call *guarded = checker->guarded;
    struct latput_findings *findings = checker->findings;

    guarded->function = checker->check->function;
    guarded->phase = LATPUT_IN_CALL;
    guarded->warning = NULL;
    if (!latput_guarded_run(guarded, checker->error) ||
        !latput_note_writes(&findings->effects, guarded, checker->error))
        return false;
    if (guarded->warning)
        snprintf(findings->warning, sizeof findings->warning, "%s", guarded->warning);
    return true;
}

static bool check_alone(const struct checker *checker, size_t row)
{
    struct latput_guarded_call *guarded = checker->guarded;
    struct latput_effects *effects = &checker->findings->effects;

    if (!run_function(checker))
        return false;
    if (guarded->inputs->buffer_count == 0)
        return true;
    if (effects->written & ~latput_states_of(guarded->inputs) && is_worth_exploring(guarded, row)) {
        if (!latput_note_dependencies(effects, guarded, checker->error))
            return false;
        effects->overruns_on_reuse |= !latput_guarded_survives_reuse(guarded);
    } else if (row == 0 && effects->written) {
        effects->is_read = UINT32_MAX;
    }
    return latput_guarded_run_flush(guarded, checker->error);
}

/* Gives the rival the baseline's states, or where those own memory from the start, others like
 * them. The buffers are still as they were filled then. */
static bool share_states(struct checker *checker, size_t row)
{
    struct latput_guarded_call *guarded = checker->guarded;

    if (checker->are_apart || !latput_states_of(guarded->inputs))
        return true;
    if (!latput_outputs_save(&checker->rivals, guarded, checker->error))
        return false;
    checker->are_apart = row == 0 && latput_states_point_elsewhere(guarded);
    if (checker->are_apart)
        latput_guarded_initialize(guarded);
    return true;
}

/* A rival gets no call that its baseline does not, so that states of their own keep in step. */
static enum latput_verdict check_against_baseline(struct checker *checker, size_t row)
{
    struct latput_guarded_call *guarded = checker->guarded;

    if (!share_states(checker, row))
        return LATPUT_FUNCTION_FAILED;
    guarded->function = checker->check->baseline;
    guarded->phase = LATPUT_IN_BASELINE;
    if (!latput_guarded_run(guarded, checker->error) ||
        !latput_outputs_save(&checker->wanted, guarded, checker->error))
        return LATPUT_BASELINE_FAILED;
    latput_states_restore(guarded, &checker->rivals);
    if (!run_function(checker))
        return LATPUT_FUNCTION_FAILED;
    latput_compare_outputs(guarded, &checker->wanted, checker->check->baseline_name,
                           &checker->findings->worst);
    checker->findings->compared_rows++;
    checker->are_apart = checker->are_apart || latput_states_point_elsewhere(guarded);
    if (checker->are_apart && !latput_outputs_save(&checker->rivals, guarded, checker->error))
        return LATPUT_FUNCTION_FAILED;
    latput_states_restore(guarded, &checker->wanted);
    return LATPUT_PASSED;
}

static enum latput_verdict check_rows(struct checker *checker)
{
    const struct latput_check *check = checker->check;
    struct latput_guarded_call *guarded = checker->guarded;
    double end = INFINITY;

    for (size_t row = 0; row < check->most_rows && isfinite(checker->findings->worst.ulps); row++) {
        if (row >= (check->baseline ? RIVAL_ROWS : 1) && latput_seconds() > end)
            break;
        if (!latput_guarded_load(guarded, checker->error))
            return LATPUT_INPUT_FAILED;
        enum latput_verdict verdict = check->baseline ? check_against_baseline(checker, row)
                                      : check_alone(checker, row) ? LATPUT_PASSED
                                                                  : LATPUT_FUNCTION_FAILED;
        if (verdict != LATPUT_PASSED)
            return verdict;
        end = row == 0 ? latput_seconds() + check->seconds - guarded->seconds : end;
    }
    if (!check->baseline && guarded->seconds < EXPLORED_CALL_SECONDS)
        latput_note_silent_stores(&checker->findings->effects, guarded);
    return LATPUT_PASSED;
}

enum latput_verdict latput_check(const struct latput_check *check,
                                 struct latput_guarded_call *guarded,
                                 struct latput_findings *findings, struct latput_error *error)
{
    const struct latput_difference *worst = &findings->worst;
    struct checker checker = {check, guarded, findings, error};
    enum latput_verdict verdict = check_rows(&checker);
    char input[LATPUT_MAX_TEXT] = "";

    latput_outputs_free(&checker.wanted);
    latput_outputs_free(&checker.rivals);
    if (verdict == LATPUT_FUNCTION_FAILED || verdict == LATPUT_BASELINE_FAILED) {
        latput_row_describe(input, guarded->signature, guarded->inputs, guarded->activity->row,
                            guarded->activity->listed_row);
    } else if (verdict == LATPUT_PASSED && worst->ulps > check->tolerance_ulps) {
        verdict = LATPUT_FUNCTION_FAILED;
        memcpy(input, worst->input, sizeof input);
        if (isfinite(worst->ulps))
            latput_fail(error, "wrong result: off by %.3g ULP with a tolerance of %g: %.200s",
                        worst->ulps, check->tolerance_ulps, worst->text);
        else
            latput_fail(error, "wrong result: %.250s", worst->text);
    }
    if (*input)
        latput_append(error->text, sizeof error->text, ", on input %.200s", input);
    return verdict;
}
