/* The experiment "function": its untimed steps, and how all its parts fit together. */
#include "lib/experiment/function_loops.h"
#include "lib/experiment/function_pilot.h"
#include "lib/experiment/function_result.h"

static bool run_check(const struct latput_step_context *context, const struct latput_check *check,
                      bool is_second, struct latput_findings *findings)
{
    const struct latput_function_job *job = context->parameters;
    const struct latput_function_plan *plan = context->plan;
    struct latput_reply *reply = context->reply;
    struct latput_guarded_call guarded = {job->signature,
                                          job->inputs,
                                          &plan->call,
                                          &context->shared->activity,
                                          context->request->failed_trials,
                                          is_second && !latput_states_of(job->inputs)};
    enum latput_verdict verdict =
        latput_guarded_open(&guarded, context->request->seed, &reply->error)
            ? latput_check(check, &guarded, findings, &reply->error)
            : LATPUT_FUNCTION_FAILED;

    latput_guarded_close(&guarded);
    reply->blames_baseline = verdict == LATPUT_BASELINE_FAILED;
    if (verdict == LATPUT_INPUT_FAILED)
        reply->status = LATPUT_BAD_INPUT;
    return verdict == LATPUT_PASSED;
}

/* Alone, a check only has to find what would spoil the timing; a rival has to earn trust. */
static struct latput_check check_of(const struct latput_step_context *context, const void *function,
                                    const void *baseline)
{
    const struct latput_inputs *inputs =
        ((const struct latput_function_job *)context->parameters)->inputs;
    const size_t listed = latput_listed_rows(inputs);
    struct latput_check check = {function,
                                 baseline,
                                 context->baseline_name,
                                 baseline ? 1 << 16 : 256,
                                 baseline ? 0.02 : 0.0005,
                                 context->shared->tolerance_ulps};

    if (!inputs->buffer_count && !latput_rows_vary(inputs, true))
        check.most_rows = 2;
    if (listed > 1) {
        check.most_rows = latput_max(check.most_rows, listed);
        check.seconds = baseline ? 5 : 0.02;
    }
    return check;
}

/* The buffer would be made for the drawn value, and the call get the fed one. */
static bool check_feeds(const struct latput_function_job *job, struct latput_error *error)
{
    for (size_t i = 0; i < job->inputs->feed_count; i++)
        for (size_t j = 0; j < job->inputs->buffer_count; j++) {
            const struct latput_member *fed = &job->signature->members[job->inputs->feeds[i].to],
                                       *length = job->inputs->buffers[j].length.member;
            if (length && length->offset == fed->offset)
                return latput_fail(error,
                                   "--feed: '%s' cannot be fed, since it gives the size of '%s'",
                                   fed->name, latput_buffer_name(&job->inputs->buffers[j]));
        }
    return true;
}

static bool check(const struct latput_step_context *context)
{
    const struct latput_function_job *job = context->parameters,
                                     *other = context->baseline_parameters;
    struct latput_function_plan *plan = context->plan;
    struct latput_error *error = &context->reply->error;
    const void *function = NULL, *baseline = NULL;

    plan->findings = (struct latput_findings){0};
    if (!latput_inputs_check(job->inputs, error) || !check_feeds(job, error) ||
        (!plan->has_call && !latput_call_of(&plan->call, job->signature, error)) ||
        !(function = latput_find_function(&job->target, plan->file, context)) ||
        (other && !(baseline = latput_find_function(&other->target, NULL, context)))) {
        context->reply->status = LATPUT_BAD_INPUT;
        return false;
    }
    struct latput_check against = check_of(context, function, baseline),
                        alone = check_of(context, function, NULL);
    if (baseline && !run_check(context, &against, false, &plan->findings))
        return false;
    /* A rival's plan must not depend on its baseline. */
    plan->findings.effects = (struct latput_effects){0};
    return run_check(context, &alone, baseline != NULL, &plan->findings);
}

static bool diagnose(const struct latput_step_context *context)
{
    const struct latput_function_job *job = context->parameters;
    struct latput_findings findings = {0};
    struct latput_check search = {latput_find_function(&job->target, NULL, context),
                                  .most_rows = SIZE_MAX, .seconds = 1};

    return search.function && run_check(context, &search, false, &findings);
}

static void explain_death(const void *parameters, const struct latput_activity *activity,
                          struct latput_reply *reply)
{
    const struct latput_function_job *job = parameters;
    char input[LATPUT_MAX_TEXT] = "";

    if (activity->row_is_known)
        latput_row_describe(input, job->signature, job->inputs, activity->row,
                            activity->listed_row);
    if (*input)
        latput_append(reply->error.text, sizeof reply->error.text, ", on input %.140s", input);
    else if (!activity->row_is_known && activity->phase == LATPUT_IN_CALL && job->inputs->reset &&
             !job->inputs->reset_every)
        latput_append(reply->error.text, sizeof reply->error.text,
                      "; if its state runs out between two resets, give --reset-every");
}

const struct latput_experiment latput_function_experiment = {
    "function", .steps = {check, latput_prepare_function, latput_sample_function, diagnose},
    latput_reduce_function, explain_death, latput_describe_function};
