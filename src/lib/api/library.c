/* The public interface: the runner's experiments, with all steps in the caller's process. */
#include "lib/call/caller.h"
#include "lib/counter/machine.h"
#include "lib/experiment/function_plan.h"
#include "lib/experiment/rounds.h"
#include "lib/experiment/user_loops.h"
#include "lib/stats/thresholds.h"

#include <stdio.h>
#include <stdlib.h>

struct session {
    struct latput_shared shared;
    struct latput_job_slot slot;
    struct latput_measurement member;
};

static bool execute_here(struct latput_measurement_set *set, size_t first)
{
    latput_serve(&set->members[first], set->shared);
    return true;
}

static bool open_counters(struct latput_shared *shared, const struct latput_options *options,
                          struct latput_error *error)
{
    struct latput_machine machine;

    if (!latput_machine_probe(&machine, LATPUT_ANY_CPU, options->counter, error))
        return false;
    shared->base = machine.base;
    for (const char *const *name = options->events; name && *name; name++) {
        struct latput_event event = {""};
        snprintf(event.name, sizeof event.name, "%s", *name);
        if (!latput_events_add(&shared->events, &event, latput_pfm_encode, &machine.base.place,
                               error))
            return false;
    }
    return true;
}

static bool fill_result(struct latput_result *result, const struct session *session)
{
    const struct latput_job_result *own = &session->member.result;
    const struct latput_metric *latency = latput_headline(own, LATPUT_HEADLINE_LATENCY),
                               *throughput = latput_headline(own, LATPUT_HEADLINE_THROUGHPUT);

    result->error = own->error;
    if (latput_has_failed(own))
        return false;
    result->latency = latency ? latency->figure : (struct latput_figure){.cause = own->no_latency};
    result->throughput =
        throughput ? throughput->figure : (struct latput_figure){.cause = "no loop was given"};
    result->counter = session->shared.base.pmu ? LATPUT_COUNTER_PMU : LATPUT_COUNTER_CALIBRATED;
    result->ghz = own->ghz;
    return true;
}

static bool measure(const struct latput_experiment *experiment, const void *parameters,
                    const struct latput_call *call, const struct latput_options *given,
                    struct latput_result *result)
{
    const struct latput_options options = given ? *given : (struct latput_options){0};
    struct session *session = aligned_alloc(_Alignof(struct session), sizeof *session);
    cpu_set_t allowed;

    if (!session || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        free(session);
        return latput_fail(&result->error,
                           session ? "cannot read the allowed CPUs" : "out of memory");
    }
    *session = (struct session){
        {options.precision > 0 ? options.precision : LATPUT_DEFAULT_PRECISION,
         options.max_seconds > 0 ? options.max_seconds : LATPUT_DEFAULT_MAX_SECONDS},
        .member = {"", experiment, parameters, .slot = &session->slot}};
    if (call)
        *(struct latput_function_plan *)session->slot.plan =
            (struct latput_function_plan){*call, true};
    struct latput_measurement_set set = {
        &session->member, 1, &session->shared, latput_arch_ticks(), session->shared.max_seconds,
        execute_here};
    bool measured = open_counters(&session->shared, &options, &result->error) &&
                    latput_measure(&set) && fill_result(result, session);
    sched_setaffinity(0, sizeof allowed, &allowed);
    latput_history_free(&session->member.history);
    free(session);
    return measured;
}

bool latput_time_loops(latput_loop *latency, latput_loop *throughput, void *data,
                       const struct latput_options *options, struct latput_result *result)
{
    *result = (struct latput_result){0};
    if (!latency && !throughput)
        return latput_fail(&result->error, "no loop was given");
    return measure(&latput_user_loops_experiment,
                   &(struct latput_user_loops){{latency, throughput}, data}, NULL, options, result);
}

/* Each register or stack word that the caller fills is a listed column of its own. */
static bool measure_captured(const struct latput_function *function,
                             const struct latput_captured_calls *captured, const void *rows,
                             size_t count, const struct latput_options *options,
                             struct latput_result *result)
{
    const struct latput_call *call = &captured->call;
    struct latput_type types[LATPUT_MAX_SLOTS], result_type = {.size = call->result_bytes};
    struct latput_source sources[LATPUT_MAX_SLOTS];
    struct latput_inputs inputs = {sources, .row_memory = rows, function->row_size,
                                   captured->reached_bytes, .chained = UINT32_MAX};

    for (size_t i = 0; i < LATPUT_MAX_SLOTS; i++) {
        const struct latput_slot *slot = &call->convention.slots[i];
        types[i] = (struct latput_type){LATPUT_AGGREGATE, slot->bytes};
        if (captured->columns[i])
            sources[inputs.source_count++] = (struct latput_source){
                LATPUT_SEQUENCE, {"", slot->offset, &types[i]}, captured->columns[i], count};
    }
    const struct latput_signature signature = {.row_bytes = call->row_bytes, &result_type};
    return measure(&latput_function_experiment,
                   &(struct latput_function_job){{function->address}, &signature, &inputs}, call,
                   options, result);
}

bool latput_time_function(const struct latput_function *function, const void *rows, size_t count,
                          const struct latput_options *options, struct latput_result *result)
{
    struct latput_captured_calls captured;

    *result = (struct latput_result){0};
    if (count == 0)
        return latput_fail(&result->error, "no rows were given");
    bool measured = latput_capture(&captured, function, rows, count, &result->error) &&
                    measure_captured(function, &captured, rows, count, options, result);
    latput_captured_free(&captured);
    return measured;
}
