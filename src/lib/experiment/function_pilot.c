#include "lib/experiment/function_pilot.h"

#include "lib/check/purity.h"
#include "lib/experiment/function_paths.h"
#include "lib/experiment/function_trials.h"
#include "lib/stats/thresholds.h"

#include <math.h>

enum {
    SIZED_ROWS = 256,
    UNIT_ROWS = 4096,
    COLD_BYTES = 4 << 20,
    COLD_CALLS = 128,
    SURVEYED_ROWS = 8192,

};

/* What the rows say of the buffers in rings. */
struct ring_demand {
    double bytes; /* for each call, on average */
    bool sizes_vary, would_clash, has_large;
};

static bool survey_buffers(struct latput_subject *subject, struct ring_demand *demand)
{
    const struct latput_inputs *inputs = subject->job->inputs;

    struct latput_extent extent, firsts[LATPUT_MAX_BUFFERS];
    const size_t rows = inputs->buffer_count && latput_rows_vary(inputs, false) ? SIZED_ROWS : 1;

    for (size_t i = 0; i < rows; i++) {
        const unsigned char *row = latput_frames_draw_row(&subject->frames, subject->error);
        for (size_t number = 0; number < inputs->buffer_count; number++) {
            const struct latput_buffer *buffer = &inputs->buffers[number];
            if (!row || !latput_extent_of(buffer, row, &extent, subject->error))
                return false;
            firsts[number] = i == 0 ? extent : firsts[number];
            bool varies = !latput_extents_equal(&extent, &firsts[number]);
            demand->bytes +=
                buffer->is_state ? 0 : (double)latput_extent_footprint(&extent) / (double)rows;
            demand->sizes_vary |= varies;
            demand->would_clash |= latput_contents_vary(buffer) && !buffer->is_state;
            demand->would_clash |= varies && (buffer->is_string || buffer->is_plane ||
                                              inputs->reset_members >> buffer->member & 1);
            demand->has_large |= !buffer->is_state && latput_extent_footprint(&extent) >
                                                          LATPUT_REFILLED_BYTES + LATPUT_CACHE_LINE;
        }
    }
    return true;
}

static bool updates_a_ring(const struct latput_subject *subject)
{
    const struct latput_effects *effects = &subject->plan->findings.effects;

    for (size_t i = 0; i < subject->job->inputs->buffer_count; i++)
        if (!subject->job->inputs->buffers[i].is_state &&
            (effects->written & effects->is_read) >> i & 1 &&
            subject->job->inputs->buffers[i].role != LATPUT_OUT)
            return true;
    return false;
}

/* Strings of different lengths would cut each other short, as may what --reset writes. Large
 * buffers cannot be tried: they are in other caches when they have just been filled. */
static bool choose_reuse(struct latput_subject *subject, const struct ring_demand *demand)
{
    struct latput_function_plan *plan = subject->plan;

    if (demand->bytes == 0 || subject->job->inputs->cold || demand->would_clash ||
        plan->findings.effects.overruns_on_reuse)
        return true;
    if (!demand->has_large)
        return latput_try_reuse(subject, updates_a_ring(subject));
    plan->reuses_buffers = !updates_a_ring(subject);
    return true;
}

static bool test_purity(struct latput_call_task *task, bool *is_pure)
{
    struct latput_subject *subject = task->subject;
    const struct latput_step_context *context = subject->context;
    const double cycles = subject->plan->profile.cycles,
                 second = latput_cycles_per_second(&context->shared->base);

    *is_pure = context->request->is_stateless;
    if (*is_pure || !context->shared->owns_process || subject->plan->uses_threads ||
        subject->job->inputs->after ||
        subject->frames.written & latput_states_of(subject->job->inputs) ||
        cycles > 10 * LATPUT_LONG_CALL_CYCLES ||
        (cycles * LATPUT_PILOT_CALLS < second * LATPUT_STATELESS_PILOT_SECONDS &&
         !subject->frames.rows.listed && !subject->job->inputs->buffer_count))
        return true;
    latput_task_size(&task->task, cycles, &context->shared->base);
    struct latput_run run =
        task->task.prepare(&task->task, task->task.iterations, false, subject->error);
    *is_pure = run.loop && !latput_changes_memory(run.loop, run.iterations, &subject->frames);
    return run.loop != NULL;
}

/* A trace may change on the way, as a state does between resets, which independent rows do not
 * show. */
static void cover_cycles(const struct latput_subject *subject, struct latput_profile *profile)
{
    const struct latput_function_plan *plan = subject->plan;
    const double listed = (double)subject->frames.rows.listed;

    profile->varies |= latput_keeps_order(subject->job->inputs);
    if (listed > 0 || plan->reset_every > 0)
        profile->most_excess_cycles = 0;
    if (plan->is_balanced && !latput_rows_vary(subject->job->inputs, true))
        profile->spike_distance = profile->spike_cycles = 0;
    if (plan->is_balanced)
        profile->round_iterations /= 4;
    profile->round_iterations =
        latput_keeps_order(subject->job->inputs) ? listed : fmax(profile->round_iterations, listed);
    const struct latput_shared *shared = subject->context->shared;
    double period_cycles = (double)plan->reset_every * profile->cycles;
    /* If rounds cannot span the resets, the pilot has seen more than they will, and judged the
     * drift. */
    if (plan->reset_every > 1 && period_cycles > LATPUT_SHORT_RUN_CYCLES &&
        period_cycles <
            LATPUT_PILOT_SHARE * shared->max_seconds * latput_cycles_per_second(&shared->base) &&
        (double)plan->reset_every > profile->spike_distance) {
        profile->spike_distance = (double)plan->reset_every;
        profile->varies = true;
        profile->is_drifting = false;
    }
}

static double pilot_seconds(const struct latput_subject *subject)
{
    const struct latput_step_context *context = subject->context;
    const struct latput_profile *profile = &subject->plan->profile;
    const double limit = context->shared->max_seconds, usual = LATPUT_PILOT_SHARE * limit;
    const double call = profile->cycles / latput_cycles_per_second(&context->shared->base);

    if (!profile->is_pure)
        return call * LATPUT_PILOT_CALLS < LATPUT_COUNTING_PILOT_SHARE * limit
                   ? LATPUT_COUNTING_PILOT_SHARE * limit
                   : usual;
    if (context->request->is_stateless)
        return fmin(usual, fmax(LATPUT_STATELESS_PILOT_SECONDS,
                                2 * (double)subject->frames.rows.listed * call));
    return latput_rows_vary(subject->job->inputs, false)
               ? usual
               : fmin(usual, LATPUT_CONSTANT_PILOT_SECONDS);
}

static bool profile_throughput(struct latput_subject *subject, const struct ring_demand *demand,
                               struct latput_pilot_limits limits)
{
    struct latput_function_plan *plan = subject->plan;
    struct latput_gate *gate = subject->context->gate;
    const double listed = (double)subject->frames.rows.listed;
    struct latput_call_task task;
    double first_cycles;
    bool is_pure;

    if (!latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL) ||
        (plan->profile.cycles =
             latput_task_glimpse(&task.task, gate, &first_cycles, subject->error)) == 0 ||
        !test_purity(&task, &is_pure) || !choose_reuse(subject, demand))
        return false;
    /* The glimpse filled a buffer for every call. */
    if (!plan->reuses_buffers || latput_rows_are_used_up(subject->job->inputs))
        plan->staging_cycles = task.task.staging_cycles;
    if (!latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL))
        return false;
    plan->is_balanced =
        is_pure && (listed > 0 || demand->sizes_vary || plan->profile.cycles > LATPUT_DEAR_CYCLES);
    plan->profile.is_pure = is_pure;
    plan->keeps_state = !is_pure && subject->context->shared->owns_process;
    limits.seconds = pilot_seconds(subject);

    if (!latput_pilot(&task.task, gate, &limits, first_cycles, &plan->profile, subject->error))
        return false;
    cover_cycles(subject, &plan->profile);
    return true;
}

/* Fed values may lead anywhere, and to another cost than drawn ones. */
static bool profile_feeds(struct latput_subject *subject, const struct latput_pilot_limits *limits)
{
    struct latput_function_plan *plan = subject->plan;
    struct latput_call_task task;

    plan->feed_profile.cycles = plan->paths->cycles;
    if (!latput_call_task(&task, subject, LATPUT_LOOP_LATENCY, plan->paths) ||
        !latput_pilot(&task.task, subject->context->gate, limits, INFINITY, &plan->feed_profile,
                      subject->error))
        return false;
    cover_cycles(subject, &plan->feed_profile);
    plan->paths->cycles = plan->feed_profile.cycles;
    return true;
}

static bool time_rows(struct latput_call_task *task, const size_t *rows, size_t count,
                      double *cycles)
{
    struct latput_gate *gate = task->subject->context->gate;
    const double start = latput_seconds();

    for (size_t i = 0; i < count; i++) {
        task->row = rows[i];
        cycles[i] = INFINITY;
        for (int pass = 0; pass < 2; pass++) {
            struct latput_run run =
                task->task.prepare(&task->task, task->task.iterations, false, task->subject->error);
            if (!run.loop)
                return false;
            cycles[i] = fmin(cycles[i], latput_run_cycles(&run, gate) / (double)run.calls);
        }
    }
    if (!latput_gate_passed(gate, latput_seconds() - start)) {
        latput_gate_wait(gate, false);
        cycles[0] = NAN;
    }
    for (size_t i = 0; i < count; i++)
        cycles[i] *= gate->clock->base.ticks_per_cycle / gate->ticks_per_cycle;
    return true;
}

static void note_row(struct latput_survey *survey, size_t row, double cycles)
{
    for (int slowest = 0; slowest < 2; slowest++)
        if (survey->rows == 0 || (cycles > survey->extreme_cycles[slowest]) == slowest) {
            survey->extremes[slowest] = row;
            survey->extreme_cycles[slowest] = fmax(cycles, 1);
        }
    survey->mean_cycles += (cycles - survey->mean_cycles) / (double)++survey->rows;
}

/* glibc's figures for a variant that is no trace. Slow functions get fewer rows. */
static bool survey_rows(struct latput_subject *subject)
{
    enum { BETWEEN_PROBES = 4 };
    const struct latput_step_context *context = subject->context;
    const struct latput_timebase *base = &context->gate->clock->base;
    const size_t listed = subject->frames.rows.listed;
    struct latput_survey *survey = &subject->plan->survey;
    struct latput_call_task task;

    if (!latput_call_task(&task, subject, LATPUT_LOOP_FASTEST, NULL))
        return false;
    latput_task_size(&task.task, 2 * subject->plan->profile.cycles, base);
    double affordable = context->shared->max_seconds / 4 * latput_cycles_per_second(base) /
                        (2 * subject->plan->profile.cycles * (double)task.task.iterations);
    const size_t wanted =
        (size_t)fmax(fmin(affordable, (double)latput_min(listed, SURVEYED_ROWS)), 1);
    while (survey->rows < wanted) {
        size_t rows[BETWEEN_PROBES], count = latput_min(wanted - survey->rows, BETWEEN_PROBES);
        double cycles[BETWEEN_PROBES] = {0};
        for (size_t i = 0; i < count; i++)
            rows[i] = (survey->rows + i) * listed / wanted;
        if (!time_rows(&task, rows, count, cycles))
            return false;
        for (size_t i = 0; i < count && !isnan(cycles[0]); i++)
            note_row(survey, rows[i], cycles[i]);
    }
    survey->is_disturbed = context->gate->is_disturbed;
    for (int i = 0; i < 2; i++) {
        latput_rows_seek(&subject->frames.rows, survey->extremes[i]);
        latput_rows_draw(&subject->frames.rows, 1, subject->frames.memory.start,
                         subject->plan->call.row_bytes);
        latput_row_describe(survey->extreme_texts[i], subject->job->signature, subject->job->inputs,
                            subject->frames.memory.start, survey->extremes[i]);
    }
    return true;
}

static bool is_surveyed(const struct latput_subject *subject)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    return inputs->line_count > 0 && !inputs->is_trace && !latput_rows_are_used_up(inputs) &&
           !latput_rows_vary(inputs, true) && !subject->context->request->is_compared &&
           !inputs->cold && (subject->plan->reuses_buffers || !updates_a_ring(subject));
}

static bool count_units(struct latput_subject *subject)
{
    const struct latput_formula *per = &subject->job->inputs->per;
    struct latput_rows *rows = &subject->frames.rows;
    size_t count = latput_rows_vary(subject->job->inputs, true) ? UNIT_ROWS : 1;
    double sum = 0;

    count = latput_round_up(count, latput_max(rows->listed, 1));
    if (!latput_rows_balance(rows, count, subject->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *row = latput_frames_draw_row(&subject->frames, subject->error);
        if (!row)
            return false;
        sum += latput_formula_value(per, row) *
               latput_formula_value(&subject->job->inputs->per_factor, row);
    }
    subject->plan->units_per_call = sum / (double)count;
    return true;
}

static bool make_plan(struct latput_subject *subject, const struct latput_pilot_limits *limits)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    struct latput_function_plan *plan = subject->plan;
    struct ring_demand demand = {0};

    if (!survey_buffers(subject, &demand)) {
        subject->context->reply->status = LATPUT_BAD_INPUT;
        return false;
    }
    plan->most_calls = subject->frames.most_calls;
    if (demand.bytes > 0) {
        size_t calls = (size_t)(inputs->cold ? fmin(COLD_BYTES / demand.bytes, COLD_CALLS)
                                             : LATPUT_RING_BYTES / demand.bytes);
        plan->ring_calls = calls < 16 ? latput_max(calls, 1) : calls / 4 * 4;
    }
    return (!inputs->reset || inputs->reset_every || latput_try_reset(subject)) &&
           profile_throughput(subject, &demand, *limits) && latput_find_paths(subject) &&
           (!inputs->feed_count || profile_feeds(subject, limits)) &&
           (!is_surveyed(subject) || survey_rows(subject)) &&
           (!inputs->per_unit || count_units(subject));
}

bool latput_prepare_function(const struct latput_step_context *context)
{
    const struct latput_shared *shared = context->shared;
    const struct latput_pilot_limits limits =
        latput_pilot_limits(shared->precision, shared->max_seconds,
                            shared->owns_process ? latput_resident_bytes() : LATPUT_PROGRAM_BYTES);
    struct latput_function_plan *plan = context->plan;
    struct latput_subject subject;

    /* An earlier try may have died on the way. */
    memset(&plan->units_per_call, 0,
           sizeof *plan - offsetof(struct latput_function_plan, units_per_call));
    plan->uses_threads = context->request->is_unpinned;
    plan->reset_every =
        ((const struct latput_function_job *)context->parameters)->inputs->reset_every;
    bool done = latput_subject_open(&subject, context) && make_plan(&subject, &limits);
    latput_subject_close(&subject);
    return done;
}
