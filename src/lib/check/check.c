#include "lib/check/check.h"

#include <math.h>
#include <stdio.h>

/* Effects are explored on the first rows, as far as that is quick. */
enum { EXPLORED_ROWS = 4, EXPLORED_BYTES = 1 << 20, RIVAL_ROWS = 4 };
#define EXPLORED_CALL_SECONDS 1e-3

static bool is_worth_exploring(const struct latput_guarded_call *guarded, size_t row)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (guarded->buffers[i].extent.bytes > EXPLORED_BYTES)
            return false;
    return row < EXPLORED_ROWS && guarded->seconds < EXPLORED_CALL_SECONDS;
}

static bool check_row(const struct latput_check *check, struct latput_guarded_call *guarded,
                      const struct latput_outputs *wanted, size_t row,
                      struct latput_findings *findings, struct latput_error *error)
{
    struct latput_effects *effects = &findings->effects;

    guarded->function = check->function;
    guarded->phase = LATPUT_IN_CALL;
    guarded->warning = NULL;
    if (!latput_guarded_run(guarded, error) || !latput_note_writes(effects, guarded, error))
        return false;
    if (guarded->warning)
        snprintf(findings->warning, sizeof findings->warning, "%s", guarded->warning);
    if (check->baseline)
        latput_compare_outputs(guarded, wanted, check->baseline_name, &findings->worst);
    findings->compared_rows += check->baseline != NULL;
    /* A rival gets no call that its baseline does not, so that states of their own keep in step. */
    if (guarded->inputs->buffer_count == 0 || check->baseline)
        return true;
    if (effects->written && is_worth_exploring(guarded, row)) {
        if (!latput_note_dependencies(effects, guarded, error))
            return false;
        effects->overruns_on_reuse |= !latput_guarded_survives_reuse(guarded);
    } else if (row == 0) {
        effects->is_read = UINT32_MAX;
    }
    return latput_guarded_run_flush(guarded, error);
}

static enum latput_verdict check_rows(const struct latput_check *check,
                                      struct latput_guarded_call *guarded,
                                      struct latput_outputs *wanted,
                                      struct latput_findings *findings, struct latput_error *error)
{
    double end = INFINITY;

    for (size_t row = 0; row < check->most_rows && isfinite(findings->worst.ulps); row++) {
        if (row >= (check->baseline ? RIVAL_ROWS : 1) && latput_seconds() > end)
            break;
        if (!latput_guarded_load(guarded, error))
            return LATPUT_INPUT_FAILED;
        guarded->function = check->baseline;
        guarded->phase = LATPUT_IN_BASELINE;
        if (check->baseline &&
            (!latput_guarded_run(guarded, error) || !latput_outputs_save(wanted, guarded, error)))
            return LATPUT_BASELINE_FAILED;
        if (!check_row(check, guarded, wanted, row, findings, error))
            return LATPUT_FUNCTION_FAILED;
        end = row == 0 ? latput_seconds() + check->seconds - guarded->seconds : end;
    }
    if (!check->baseline && guarded->seconds < EXPLORED_CALL_SECONDS)
        latput_note_silent_stores(&findings->effects, guarded);
    return LATPUT_PASSED;
}

enum latput_verdict latput_check(const struct latput_check *check,
                                 struct latput_guarded_call *guarded,
                                 struct latput_findings *findings, struct latput_error *error)
{
    const struct latput_difference *worst = &findings->worst;
    struct latput_outputs wanted = {0};
    enum latput_verdict verdict = check_rows(check, guarded, &wanted, findings, error);
    char input[LATPUT_MAX_TEXT] = "";

    latput_outputs_free(&wanted);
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
