#include "lib/experiment/function_loops.h"

#include "lib/call/load.h"
#include "lib/stats/thresholds.h"

#include <math.h>

const void *latput_find_function(const struct latput_target *target, char *file,
                                 const struct latput_step_context *context)
{
    struct latput_error *error = &context->reply->error;
    const void *address = target->address;

    latput_enter(&context->shared->activity, LATPUT_LOADING);
    if (!address && latput_load)
        address = latput_load(target->library, target->symbol, file, error);
    else if (!address)
        latput_fail(error, "cannot be loaded into a static program");
    latput_enter(&context->shared->activity, LATPUT_OWN_WORK);
    return address;
}

bool latput_subject_open(struct latput_subject *subject, const struct latput_step_context *context)
{
    const struct latput_function_job *job = context->parameters;
    struct latput_function_plan *plan = context->plan;
    struct latput_error *error = &context->reply->error;
    uint64_t seed = context->request->seed + context->request->step;

    *subject = (struct latput_subject){context,
                                       job,
                                       plan,
                                       error,
                                       latput_find_function(&job->target, NULL, context),
                                       {job->signature, job->inputs, &context->shared->activity,
                                        plan->findings.effects.written, plan->reset_every},
                                       .random = latput_random(&seed)};
    return subject->function &&
           latput_frames_open(&subject->frames, &plan->call, latput_random(&seed), error) &&
           latput_code_buffer_open(&subject->code, subject->function, &subject->random, error);
}

void latput_subject_close(struct latput_subject *subject)
{
    latput_enter(&subject->context->shared->activity, LATPUT_OWN_WORK);
    latput_frames_finish(&subject->frames);
    latput_code_buffer_close(&subject->code);
    latput_frames_close(&subject->frames);
}

static bool build(struct latput_call_task *task)
{
    struct latput_subject *subject = task->subject;

    task->loop = latput_loop_build(&subject->code, subject->function, &subject->plan->call,
                                   &task->design, subject->error);
    return task->loop != NULL;
}

static struct latput_run stage(struct latput_call_task *task, size_t calls, bool is_independent)
{
    struct latput_frames *frames = &task->subject->frames;
    const enum latput_order order = frames->rows.order;

    task->layout.resets = task->task.iterations >= frames->reset_every;
    frames->rows.order = is_independent ? LATPUT_INDEPENDENT : order;
    calls = latput_frames_stage(frames, &task->layout, calls, task->subject->error);
    frames->rows.order = order;
    return (struct latput_run){calls ? task->loop : NULL, frames->memory.start, calls, calls};
}

/* A new copy of the loop gives every branch in the function a new history, so what the predictor
 * learnt of this order of inputs is void. The warm-up teaches it only what holds in any order. */
static bool forget_trace(struct latput_call_task *task)
{
    enum { DISTINCT_LINES = 8 }; /* Zen 5 keeps no higher bits of an address in its history */

    task->design.skew = task->copies++ / DISTINCT_LINES * 4 % 64;
    if (!build(task))
        return false;
    for (int i = 0; i < 3 && task->task.samples > 1; i++) {
        struct latput_run run = stage(task, task->task.iterations, true);
        if (!run.loop)
            return false;
        latput_enter(task->subject->frames.activity, LATPUT_IN_CALL);
        run.loop(run.iterations, run.data);
    }
    return true;
}

static struct latput_run prepare_rows(struct latput_task *any, size_t calls, bool is_lead_in,
                                      struct latput_error *error)
{
    struct latput_call_task *task = (struct latput_call_task *)any;
    const struct latput_rows *rows = &task->subject->frames.rows;

    (void)error;
    if (task->keeps_order && rows->next == 0 && is_lead_in == (any->lead_in_iterations > 0) &&
        !forget_trace(task))
        return (struct latput_run){0};
    if (task->keeps_order && !is_lead_in)
        calls = latput_min(calls, rows->listed - rows->next);
    return stage(task, calls, is_lead_in);
}

/* One frame for all calls: a listed row, or any for a loop without the function. */
static struct latput_run prepare_one_row(struct latput_task *any, size_t calls, bool is_lead_in,
                                         struct latput_error *error)
{
    struct latput_call_task *task = (struct latput_call_task *)any;
    struct latput_frames *frames = &task->subject->frames;
    bool has_function = task->design.callee == LATPUT_FUNCTION_ITSELF;
    unsigned char *frame = frames->memory.start, *spare = frame + 2 * task->layout.frame_bytes;

    (void)is_lead_in, (void)error;
    if (has_function) {
        latput_rows_seek(&frames->rows, task->row);
        frames->calls_since_reset = 0;
        if (!stage(task, 1, false).loop)
            return (struct latput_run){0};
        return (struct latput_run){task->loop, frame, calls, calls};
    }
    latput_frames_finish(frames);
    /* Any pointer that such a loop follows leads to memory that nothing else needs. */
    for (size_t offset = 0; offset < task->layout.frame_bytes; offset += sizeof spare)
        memcpy(frame + offset, &spare, sizeof spare);
    return (struct latput_run){task->loop, frame, calls, calls};
}

bool latput_link_crosses_units(const struct latput_path *path, const struct latput_call *call,
                               const struct latput_signature *signature)
{
    return path->link.slots && path->link.from.file == LATPUT_VECTOR &&
           latput_link_file(&path->link, call) == LATPUT_VECTOR &&
           (signature->result->field_count == 0 || latput_is_floating(signature->result->fields));
}

static void follow_path(struct latput_call_task *task, enum latput_function_loop loop,
                        const struct latput_path *path)
{
    const struct latput_function_job *job = task->subject->job;
    const struct latput_call *call = &task->subject->plan->call;
    struct latput_design *design = &task->design;
    bool with_addresses = path->word.bytes > 0;

    design->link = path->link;
    design->is_fenced = path->is_fenced;
    if (loop == LATPUT_LOOP_LONGER || loop == LATPUT_LOOP_LONGER_LINK)
        design->link.multiplications = path->lengthening;
    if (design->callee == LATPUT_LINK_ALONE)
        design->link.multiplications += latput_link_crosses_units(path, call, job->signature);
    task->layout.word = path->word;
    task->layout.is_continuous = job->inputs->feed_count > 0;
    for (const struct latput_feed *feed = path->feeds; feed < path->feeds + path->feed_count;
         feed++) {
        task->layout.feeds[task->layout.feed_count++] = *feed;
        with_addresses |= feed->from == LATPUT_RESULT;
        if (latput_feeds_value(job->signature, job->inputs, feed))
            design->feeds[design->feed_count++] = *feed;
        else if (feed->from == LATPUT_RESULT)
            design->stores_results = call->convention.result_count > 0;
    }
    task->layout.frame_bytes = latput_frame_bytes(call, with_addresses);
}

static bool uses_rings(const struct latput_inputs *inputs, const struct latput_layout *layout)
{
    for (size_t i = 0; i < inputs->buffer_count; i++) {
        bool is_fed = false;
        for (size_t j = 0; j < layout->feed_count; j++)
            is_fed |= layout->feeds[j].from == inputs->buffers[i].member ||
                      layout->feeds[j].to == inputs->buffers[i].member;
        if (!is_fed && !inputs->buffers[i].is_state)
            return true;
    }
    return false;
}

/* A call that waits for the last cannot overlap it; others can by all of their latency. */
static double most_edge_cycles(const struct latput_function_plan *plan,
                               const struct latput_path *path)
{
    double beyond = plan->path_count > 0 ? 0 : LATPUT_DRAIN_CYCLES;

    for (size_t i = 0; i < plan->path_count; i++)
        beyond = fmax(beyond, plan->paths[i].cycles - plan->profile.cycles);
    return 2 * LATPUT_EDGE_CYCLES + (path ? 0 : fmin(beyond, LATPUT_DRAIN_CYCLES));
}

/* The pointers of a function that writes, those that it writes through first. A link makes a call
 * late anyway. */
static uint64_t early_slots(const struct latput_subject *subject,
                            const struct latput_design *design)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    uint32_t arguments = 0;

    if (design->link.slots || design->callee == LATPUT_EMPTY_FUNCTION || !subject->frames.written)
        return 0;
    for (size_t i = 0; i < inputs->buffer_count; i++)
        arguments |= (subject->frames.written >> i & 1) << inputs->buffers[i].member;
    for (size_t i = 0;
         i < inputs->buffer_count && __builtin_popcount(arguments) < LATPUT_KEPT_REGISTERS; i++)
        arguments |= 1U << inputs->buffers[i].member;
    return latput_slots_of(&subject->plan->call, arguments, LATPUT_INTEGER);
}

bool latput_call_task(struct latput_call_task *task, struct latput_subject *subject,
                      enum latput_function_loop loop, const struct latput_path *path)
{
    static const enum latput_callee callees[] = {[LATPUT_LOOP_FLOOR] = LATPUT_EMPTY_FUNCTION,
                                                 [LATPUT_LOOP_BARE] = LATPUT_NO_CALL,
                                                 [LATPUT_LOOP_LINK] = LATPUT_LINK_ALONE,
                                                 [LATPUT_LOOP_LONGER_LINK] = LATPUT_LINK_ALONE,
                                                 [LATPUT_LOOP_BARE_LATENCY] = LATPUT_NO_CALL};
    const struct latput_function_plan *plan = subject->plan;
    struct latput_task *common = &task->task;

    *task =
        (struct latput_call_task){{prepare_one_row, 1 << 24, .recovery_samples = 1},
                                  subject,
                                  {callees[loop], subject->job->target.body},
                                  {latput_frame_bytes(&plan->call, false), plan->reuses_buffers}};
    subject->frames.rows.order = LATPUT_INDEPENDENT;
    subject->frames.calls_since_reset = 0;
    if (path)
        follow_path(task, loop, path);
    if (subject->job->inputs->after_uses_result && task->design.callee == LATPUT_FUNCTION_ITSELF) {
        task->design.stores_results = plan->call.convention.result_count > 0;
        task->layout.frame_bytes = latput_frame_bytes(&plan->call, true);
    }
    task->design.holds_vectors = !task->design.link.slots && !task->design.is_fenced &&
                                 task->design.body && task->design.body->is_plain &&
                                 subject->frames.rows.listed == 0;
    task->design.early_slots = early_slots(subject, &task->design);
    if (loop == LATPUT_LOOP_THROUGHPUT || loop == LATPUT_LOOP_LATENCY ||
        loop == LATPUT_LOOP_LONGER) {
        common->prepare = prepare_rows;
        common->most_iterations = subject->frames.most_calls;
        common->most_edge_cycles = most_edge_cycles(plan, path);
        common->staging_cycles = plan->staging_cycles;
        task->design.frame_bytes = task->layout.frame_bytes;
        if (!plan->reuses_buffers && uses_rings(subject->job->inputs, &task->layout))
            common->most_iterations = latput_min(common->most_iterations, plan->ring_calls);
    }
    if (plan->reset_every && task->design.callee == LATPUT_FUNCTION_ITSELF)
        common->most_iterations = latput_min(common->most_iterations, plan->reset_every);
    return build(task);
}

/* A round takes in every listed row, and each about as often, if it has the time. */
static bool order_rows(struct latput_call_task *task)
{
    struct latput_subject *subject = task->subject;
    struct latput_rows *rows = &subject->frames.rows;
    const struct latput_task *common = &task->task;

    if (!latput_keeps_order(subject->job->inputs))
        return !subject->plan->is_balanced ||
               latput_rows_balance(rows, common->samples * common->runs * common->iterations,
                                   subject->error);
    size_t runs = latput_divide_up(rows->listed, common->iterations);
    task->keeps_order = true;
    if (common->samples * common->runs >= runs)
        task->task.samples =
            latput_divide_up(latput_round_up(common->samples * common->runs, runs), common->runs);
    latput_rows_seek(rows,
                     latput_scale(latput_random(&subject->random), runs) * common->iterations);
    return true;
}

static bool plan_rows(struct latput_call_task *task, enum latput_function_loop loop,
                      const struct latput_path *path)
{
    struct latput_subject *subject = task->subject;
    const struct latput_step_context *context = subject->context;
    const struct latput_function_plan *plan = subject->plan;
    struct latput_profile profile = task->layout.is_continuous ? plan->feed_profile : plan->profile;

    /* Typical samples are all that the longer link is judged by. */
    if (loop == LATPUT_LOOP_LONGER)
        profile.spike_distance = 0;
    if (latput_keeps_order(subject->job->inputs))
        task->task.most_iterations =
            latput_min(task->task.most_iterations, subject->frames.rows.listed);
    latput_task_plan(&task->task, &profile, path ? path->cycles : profile.cycles,
                     context->request->effort, context->shared->max_seconds,
                     &context->gate->clock->base, &subject->random);
    size_t warm_up = task->task.warm_up_iterations +
                     (task->layout.is_continuous ? (size_t)profile.warm_up_iterations : 0);
    task->task.warm_up_iterations = 0;
    return latput_task_warm_up(&task->task, warm_up, context->gate, subject->error) &&
           order_rows(task);
}

static bool measure_loop(struct latput_subject *subject, int number)
{
    const struct latput_step_context *context = subject->context;
    const struct latput_function_plan *plan = subject->plan;
    const int path_number =
        number < LATPUT_LOOP_LATENCY ? 0 : (number - LATPUT_LOOP_LATENCY) / LATPUT_LOOPS_PER_PATH;
    const enum latput_function_loop loop = number - path_number * LATPUT_LOOPS_PER_PATH;
    const struct latput_path *path = loop < LATPUT_LOOP_LATENCY ? NULL : &plan->paths[path_number];
    struct latput_call_task task;

    if (!latput_call_task(&task, subject, loop, path))
        return false;
    if (task.task.prepare == prepare_rows) {
        if (!plan_rows(&task, loop, path))
            return false;
    } else {
        bool is_extreme = task.design.callee == LATPUT_FUNCTION_ITSELF;
        task.task.stays_put = isinf(plan->profile.recovery_cycles);
        task.row = plan->survey.extremes[loop == LATPUT_LOOP_SLOWEST];
        latput_task_size(&task.task,
                         is_extreme ? plan->survey.extreme_cycles[loop == LATPUT_LOOP_SLOWEST]
                                    : 4 + 3.0 * task.design.link.multiplications,
                         &context->gate->clock->base);
    }
    if (!latput_task_measure(&task.task, context->gate, &context->shared->events,
                             &context->reply->round, number, subject->error))
        return false;
    /* The path had only a glimpse. Small corrections would just move the runs' ends about. */
    double cycles = context->reply->round.costs[number].whole[LATPUT_ELAPSED];
    if (loop == LATPUT_LOOP_LATENCY && cycles > 1 && fabs(log2(cycles / path->cycles)) > 1)
        subject->plan->paths[path_number].cycles = sqrt(cycles * path->cycles);
    return true;
}

/* The first run also fills the buffers, and runs --init. */
static bool warm_up(struct latput_subject *subject, double start)
{
    const struct latput_step_context *context = subject->context;
    const struct latput_profile *profile = &subject->plan->profile;
    struct latput_call_task task;

    if (!latput_call_task(&task, subject, LATPUT_LOOP_THROUGHPUT, NULL) ||
        !stage(&task, 1, true).loop)
        return false;
    subject->frames.calls_since_reset = subject->frames.made_calls = 0;
    context->reply->set_up_seconds = latput_seconds() - start;
    latput_task_size(&task.task, profile->cycles, &context->gate->clock->base);
    context->reply->has_settled =
        (context->request->settles ||
         (profile->varies && profile->cycles > LATPUT_SETTLING_CYCLES &&
          profile->spike_distance == 0)) &&
        !context->request->is_stateless &&
        (profile->cycles > LATPUT_SETTLING_CYCLES || isinf(profile->recovery_cycles)) &&
        task.task.samples > 1;
    double end =
        context->reply->has_settled
            ? latput_seconds() + fmin(LATPUT_SETTLING_SECONDS,
                                      LATPUT_LONG_ROUND_SHARE * context->shared->max_seconds)
            : 0;
    bool done = latput_task_warm_up(&task.task, (size_t)profile->warm_up_iterations, context->gate,
                                    subject->error);
    context->reply->set_up_seconds += fmax(end - latput_seconds(), 0);
    while (done && latput_seconds() < end)
        done = latput_task_warm_up(&task.task, task.task.iterations, context->gate, subject->error);
    return done;
}

bool latput_sample_function(const struct latput_step_context *context)
{
    const double start = latput_seconds();
    struct latput_subject subject;
    bool done = latput_subject_open(&subject, context) && warm_up(&subject, start);

    for (int number = 0; done && number < LATPUT_MAX_LOOPS; number++)
        done = !(context->request->loops >> number & 1) || measure_loop(&subject, number);
    latput_subject_close(&subject);
    return done;
}
