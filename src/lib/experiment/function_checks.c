#include "lib/experiment/function_checks.h"

#include "lib/check/check.h"
#include "lib/experiment/function_loops.h"

#include <math.h>
#include <stdio.h>

/* A fault in a guard page does not end the process, but has a place in the code all the same. */
static bool take_verdict(const struct latput_step_context *context, enum latput_verdict verdict)
{
    const struct latput_crash *crash = &context->shared->activity.crash;
    struct latput_reply *reply = context->reply;

    reply->blames_baseline = verdict == LATPUT_BASELINE_FAILED;
    if (verdict == LATPUT_INPUT_FAILED)
        reply->status = LATPUT_BAD_INPUT;
    if (verdict != LATPUT_PASSED && crash->signal && crash->has_pc) {
        reply->crash = *crash;
        latput_crash_describe_site(crash, &reply->error);
    }
    return verdict == LATPUT_PASSED;
}

static bool check_alone(const struct latput_step_context *context, const struct latput_check *check,
                        bool is_second, struct latput_findings *findings)
{
    const struct latput_function_job *job = context->parameters;
    const struct latput_function_plan *plan = context->plan;
    struct latput_error *error = &context->reply->error;
    struct latput_guarded_call guarded = {job->signature,
                                          job->inputs,
                                          &plan->call,
                                          &context->shared->activity,
                                          context->request->seed,
                                          context->request->failed_trials,
                                          context->shared->owns_process,
                                          is_second && !latput_has_states(job->inputs),
                                          .locates_faults = true};
    enum latput_verdict verdict = latput_guarded_open(&guarded, error)
                                      ? latput_check(check, &guarded, findings, error)
                                      : LATPUT_FUNCTION_FAILED;

    latput_guarded_close(&guarded);
    latput_watch_stop();
    return take_verdict(context, verdict);
}

static bool check_against(const struct latput_step_context *context, const void *baseline,
                          const void *function)
{
    const struct latput_function_job *job = context->parameters,
                                     *other = context->baseline_parameters;
    const struct latput_comparison comparison = {
        &job->checks,
        {baseline, function},
        {other->domains, job->domains},
        job->domain_count,
        {other->target.keeps_vectors, job->target.keeps_vectors},
        context->baseline_name,
        &context->shared->activity,
        context->request->seed,
        &((struct latput_function_plan *)context->plan)->findings,
        &context->reply->error};

    return take_verdict(context, latput_compare(&comparison));
}

/* The buffer would be made for the drawn value, and the call get the fed one. */
static bool check_feeds(const struct latput_function_job *job, struct latput_error *error)
{
    const struct latput_inputs *inputs = job->inputs;

    for (size_t i = 0; i < inputs->feed_count; i++) {
        const char *name = job->signature->members[inputs->feeds[i].to].name;
        for (size_t j = 0; j < inputs->buffer_count; j++)
            if (inputs->buffers[j].shape[LATPUT_LENGTH].member ==
                &job->signature->members[inputs->feeds[i].to])
                return latput_fail(error,
                                   "--feed: '%s' cannot be fed, since it gives the size of '%s'",
                                   name, latput_buffer_name(&inputs->buffers[j]));
        for (size_t j = 0; j < inputs->expression_count; j++)
            if (inputs->expressions[j].stage % LATPUT_AFTER_INIT != 0 &&
                !inputs->expressions[j].is_once)
                return latput_fail(error,
                                   "--feed: '%s' cannot be fed, since the set-up of each call "
                                   "needs the contents of a buffer",
                                   name);
    }
    return true;
}

bool latput_check_function(const struct latput_step_context *context)
{
    const struct latput_function_job *job = context->parameters;
    const struct latput_function_job *other =
        job->checks.is_skipped ? NULL : context->baseline_parameters;
    struct latput_function_plan *plan = context->plan;
    struct latput_error *error = &context->reply->error;
    const bool is_known_well = !context->shared->owns_process || context->request->is_stateless;
    const void *function = NULL, *baseline = NULL;

    plan->findings = (struct latput_findings){0};
    plan->is_unchecked = context->baseline_parameters && !other;
    if (!latput_inputs_check(job->inputs, error) || !check_feeds(job, error) ||
        (!plan->has_call && !latput_call_of(&plan->call, job->signature, error)) ||
        !(function = latput_find_function(&job->target, plan->file, context)) ||
        (other && !(baseline = latput_find_function(&other->target, NULL, context)))) {
        context->reply->status = LATPUT_BAD_INPUT;
        return false;
    }
    plan->call.convention.keeps_vectors = job->target.keeps_vectors;
    return (!baseline || check_against(context, baseline, function)) &&
           check_alone(context,
                       &(struct latput_check){
                           function, !is_known_well && !baseline && !job->checks.is_skipped,
                           context->request->is_compared, !is_known_well},
                       baseline != NULL, &plan->findings);
}

bool latput_diagnose_function(const struct latput_step_context *context)
{
    const struct latput_function_job *job = context->parameters;
    struct latput_findings findings = {0};
    struct latput_check search = {latput_find_function(&job->target, NULL, context), .seconds = 1};

    return search.function && check_alone(context, &search, false, &findings);
}

static void add_nearest_buffer(const struct latput_activity *activity, uintptr_t address,
                               struct latput_error *error)
{
    const struct latput_whereabouts *nearest = NULL;
    double least = INFINITY;

    for (size_t i = 0; i < latput_min(activity->buffer_count, LATPUT_MAX_BUFFERS); i++) {
        const struct latput_whereabouts *buffer = &activity->buffers[i];
        double distance = fmax((double)buffer->start - (double)address,
                               (double)address - (double)(buffer->start + buffer->bytes));
        nearest = distance < least ? buffer : nearest;
        least = fmin(least, distance);
    }
    if (nearest && least > 0x1p40)
        latput_append(error->text, sizeof error->text,
                      ", far from any buffer (the nearest is '%.31s')", nearest->name);
    else if (nearest)
        latput_append(error->text, sizeof error->text,
                      ", at offset %td from buffer '%.31s' of %zu bytes, the nearest",
                      (ptrdiff_t)(address - nearest->pointer), nearest->name, nearest->bytes);
}

void latput_explain_function_death(const void *parameters, const struct latput_activity *activity,
                                   struct latput_reply *reply)
{
    const struct latput_function_job *job = parameters;

    if (activity->row_is_known && reply->crash.has_address && reply->signal == SIGSEGV &&
        reply->crash.cause == LATPUT_CRASH_PLAIN)
        add_nearest_buffer(activity, reply->crash.address, &reply->error);
    if (activity->row_is_known) {
        const struct latput_domain *domain =
            &job->domains[activity->domain < job->domain_count ? activity->domain : 0];
        latput_name_input(reply->error.text, domain->signature, domain->inputs, activity->row,
                          activity->listed_row);
    } else if (activity->phase == LATPUT_IN_CALL && job->inputs->reset &&
               !job->inputs->reset_every) {
        latput_append(reply->error.text, sizeof reply->error.text,
                      "; if its state runs out between two resets, give --reset-every");
    }
}

static void write_lines(struct latput_json *json, const char *key, const char *text)
{
    char line[LATPUT_MAX_TEXT];

    latput_json_open(json, key, '[');
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        latput_json_string(json, NULL, line);
    }
    latput_json_close(json, ']');
}

void latput_describe_checks(struct latput_json *json, const void *any_plan,
                            const struct latput_job_result *result)
{
    const struct latput_function_plan *plan = any_plan;
    const struct latput_findings *findings = &plan->findings;
    const struct latput_failure *failure = &findings->failure;
    const char *warnings[LATPUT_WARNINGS + 1] = {
        [LATPUT_WARNINGS] = plan->survey.is_disturbed
                                ? "the core was not quiet for all of the per-input mean"
                                : NULL};

    for (int i = 0; i < LATPUT_WARNINGS; i++)
        warnings[i] = findings->warnings[i];
    latput_json_texts(json, "warnings", warnings, LATPUT_COUNT(warnings));
    if (findings->compared_inputs > 0 || plan->is_unchecked) {
        latput_json_open(json, "check", '{');
        latput_json_count(json, "inputs", (uint64_t)findings->compared_inputs);
        latput_json_number(json, "max-ulps", plan->is_unchecked ? NAN : findings->worst_ulps);
        latput_json_string(json, "input", findings->worst_ulps > 0 ? findings->worst_input : NULL);
        if (findings->is_exhaustive || plan->is_unchecked)
            latput_json_bool(json, plan->is_unchecked ? "skipped" : "exhaustive", true);
        latput_json_close(json, '}');
    }
    if (result->status == LATPUT_FAILED && (failure->ulps > 0 || *failure->advice)) {
        latput_json_open(json, "failure", '{');
        latput_json_string(json, "advice", *failure->advice ? failure->advice : NULL);
        write_lines(json, "arguments", failure->arguments);
        write_lines(json, "details", failure->details);
        latput_json_close(json, '}');
    }
}
