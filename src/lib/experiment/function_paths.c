#include "lib/experiment/function_paths.h"

#include "lib/experiment/function_trials.h"
#include "lib/stats/thresholds.h"

#include <math.h>

enum { MOST_CANDIDATES = 256, FINALISTS = 4, SEARCH_RUN_CYCLES = 3000 };

static bool is_long(const struct latput_subject *subject)
{
    return subject->plan->profile.cycles > LATPUT_LONG_CALL_CYCLES;
}

static bool add_path(struct latput_subject *subject, struct latput_path path)
{
    struct latput_function_plan *plan = subject->plan;
    struct latput_path *quickest = plan->paths;
    struct latput_call_task task;

    path.is_throughput_loop |= is_long(subject) && !subject->job->inputs->feed_count;
    path.cycles = plan->profile.cycles;
    if (!path.is_throughput_loop && path.cycles < LATPUT_UNOVERLAPPED_CYCLES) {
        if (!latput_call_task(&task, subject, LATPUT_LOOP_LATENCY, &path))
            return false;
        double cycles =
            latput_task_glimpse(&task.task, subject->context->gate, NULL, subject->error);
        if (cycles == 0)
            return false;
        path.cycles = fmax(path.cycles, cycles);
    }

    path.lengthening =
        (unsigned)fmin(2 + path.cycles / LATPUT_CYCLES_PER_LENGTHENING, LATPUT_MOST_LENGTHENING);
    path.is_judged = path.cycles < LATPUT_JUDGED_CYCLES;
    for (size_t i = 1; i < plan->path_count; i++)
        quickest = plan->paths[i].cycles < quickest->cycles ? &plan->paths[i] : quickest;
    if (plan->path_count < LATPUT_MAX_PATHS)
        plan->paths[plan->path_count++] = path;
    else if (path.cycles > quickest->cycles)
        *quickest = path;
    return true;
}

/* Cycles per call over the same few rows for every path, as only the differences count. */
static double time_candidate(struct latput_call_task *task, const struct latput_path *path,
                             uint64_t seed)
{
    struct latput_subject *subject = task->subject;
    size_t calls = (size_t)fmax(SEARCH_RUN_CYCLES / subject->plan->profile.cycles / 2, 4);

    if ((!task->task.prepare || task->design.link.slots != path->link.slots) &&
        !latput_call_task(task, subject, LATPUT_LOOP_LATENCY, path))
        return NAN;
    task->layout.word = path->word;
    subject->frames.rows.random = seed;
    struct latput_run run = task->task.prepare(
        &task->task, latput_min(calls, task->task.most_iterations), false, subject->error);
    return run.loop ? latput_run_cycles(&run, subject->context->gate) / (double)run.calls : NAN;
}

/* Sets the `cycles` of each to the least of some PASSES, and moves the slowest to the front. */
static bool rank(struct latput_subject *subject, struct latput_path *candidates, size_t count,
                 int passes)
{
    const uint64_t seed = latput_random(&subject->random);
    struct latput_call_task task = {.subject = subject};

    for (int pass = 0; pass < passes; pass++)
        for (size_t i = 0; i < count; i++) {
            double cycles = time_candidate(&task, &candidates[i], seed);
            if (isnan(cycles))
                return false;
            candidates[i].cycles = pass == 0 ? cycles : fmin(candidates[i].cycles, cycles);
        }
    for (size_t place = 0; place < latput_min(count, FINALISTS); place++)
        for (size_t i = place + 1; i < count; i++)
            if (candidates[i].cycles > candidates[place].cycles) {
                struct latput_path slower = candidates[i];
                candidates[i] = candidates[place];
                candidates[place] = slower;
            }
    return true;
}

static bool move_slowest_first(struct latput_subject *subject, struct latput_path *candidates,
                               size_t count)
{
    return count == 1 || ((count <= FINALISTS || rank(subject, candidates, count, 3)) &&
                          rank(subject, candidates, latput_min(count, FINALISTS), 8));
}

/* A link to many arguments takes more ports at one moment than a core has, and so delays the
 * function. One to the slowest argument does not, and will do if that alone decides. */
static bool narrow_link(struct latput_subject *subject, struct latput_path *path)
{
    struct latput_path candidates[LATPUT_MAX_SLOTS];
    size_t count = 0;

    if (__builtin_popcountll(path->link.slots) <= 2 ||
        subject->plan->profile.cycles > LATPUT_JUDGED_CYCLES)
        return true;
    for (uint64_t left = path->link.slots; left; left &= left - 1) {
        candidates[count] = *path;
        candidates[count++].link.slots = left & -left;
    }
    if (!move_slowest_first(subject, candidates, count))
        return false;
    const struct latput_path slowest = candidates[0];
    candidates[1] = *path;
    if (!rank(subject, candidates, 2, 8))
        return false;
    double allowed = __builtin_popcountll(path->link.slots) / 2.0 + 0.02 * candidates[0].cycles;
    if (candidates[0].link.slots == slowest.link.slots ||
        candidates[0].cycles < candidates[1].cycles + allowed)
        *path = slowest;
    return true;
}

/* All elements of a short output; of a long one both ends, and some between. The last comes first.
 */
static size_t list_words(const struct latput_subject *subject, const struct latput_path *path,
                         struct latput_path *candidates)
{
    const struct latput_effects *effects = &subject->plan->findings.effects;
    const unsigned number = path->word.buffer;
    const bool is_result = number == LATPUT_RESULT_BUFFER;
    const struct latput_type *type = is_result
                                         ? subject->job->signature->result
                                         : subject->job->inputs->buffers[number].fill.target.type;
    const size_t step = type->field_count ? latput_min(type->fields->size, 8) : 4;
    const size_t first = is_result ? 0 : effects->spans[number].first / step;
    const size_t words =
        latput_divide_up(is_result ? type->size : effects->spans[number].end, step) - first;
    const double cycles = subject->plan->profile.cycles;
    const size_t most = cycles > LATPUT_UNOVERLAPPED_CYCLES       ? 1
                        : cycles > LATPUT_JUDGED_CYCLES           ? 4
                        : subject->context->request->is_stateless ? MOST_CANDIDATES / 8
                                                                  : MOST_CANDIDATES;
    const size_t count = latput_min(words, most), end = count / 4;

    subject->plan->may_miss_words |= cycles < LATPUT_JUDGED_CYCLES &&
                                     ((count < words && !subject->context->request->is_stateless) ||
                                      effects->moves >> number & 1);
    for (size_t i = 0; i < count; i++) {
        size_t back = i < end || count == 1 ? i
                      : i >= count - end    ? words - (count - i)
                                         : end + (i - end) * (words - 2 * end) / (count - 2 * end);
        bool is_from_end = !is_result && !(effects->ends_early >> number & 1) && 2 * back < words;
        candidates[i] = *path;
        candidates[i].link.word_bytes = candidates[i].word.bytes = step;
        candidates[i].word.is_from_end = is_from_end;
        candidates[i].word.offset = (is_from_end ? back : first + words - 1 - back) * step;
    }
    return count;
}

/* Each register file gets a path of its own, since a link costs more when it crosses files and
 * only the link of the longest path may be subtracted. */
static bool add_links(struct latput_subject *subject, struct latput_path path)
{
    struct latput_path candidates[MOST_CANDIDATES];

    for (enum latput_file to = LATPUT_INTEGER; to <= LATPUT_MEMORY; to++) {
        size_t count = 1;
        path.link.slots = latput_slots_of(&subject->plan->call, path.arguments, to);
        if (!path.link.slots)
            continue;
        candidates[0] = path;
        if (path.link.from.file == LATPUT_MEMORY)
            count = list_words(subject, &path, candidates);
        if (!move_slowest_first(subject, candidates, count) || !narrow_link(subject, candidates) ||
            !add_path(subject, candidates[0]))
            return false;
    }
    return true;
}

/* Nothing flows from the address of what is only written. Making it late would just have the next
 * call's loads wait for stores. */
static uint32_t linked_arguments(const struct latput_subject *subject)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    const struct latput_effects *effects = &subject->plan->findings.effects;
    uint32_t arguments = inputs->chained;

    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (inputs->buffers[i].role == LATPUT_OUT ||
            (effects->written & ~effects->is_read) >> i & 1)
            arguments &= ~(1U << inputs->buffers[i].member);
    return arguments ? arguments : inputs->chained;
}

/* Whether what a call writes in FROM can stand in for TO. */
static bool can_feed(struct latput_subject *subject, const struct latput_buffer *from,
                     const struct latput_buffer *to)
{
    enum { ROWS = 32 };
    const struct latput_inputs *inputs = subject->job->inputs;
    const struct latput_type *types[] = {from->fill.target.type, to->fill.target.type};

    struct latput_extent extents[2], first = {0};
    struct latput_error ignored;

    if (from->is_state || to->is_state || inputs->cold || !(inputs->chained >> to->member & 1) ||
        types[0]->size != types[1]->size || types[0]->fields->kind != types[1]->fields->kind ||
        from->is_string != to->is_string || latput_contents_vary(to))
        return false;
    for (int i = 0; i < ROWS; i++) {
        const unsigned char *row = latput_frames_draw_row(&subject->frames, &ignored);
        if (!row || !latput_extent_of(from, row, &extents[0], &ignored) ||
            !latput_extent_of(to, row, &extents[1], &ignored))
            return false;
        first = i == 0 ? extents[0] : first;
        /* One object has one place, and as a string one length. */
        if (!latput_extents_equal(&extents[0], &extents[1]) || first.offset != extents[0].offset ||
            first.origin != extents[0].origin ||
            (from->is_string && first.bytes != extents[0].bytes))
            return false;
    }
    return true;
}

static bool add_real_chains(struct latput_subject *subject, unsigned number, unsigned *trial)
{
    const struct latput_inputs *inputs = subject->job->inputs;
    const struct latput_effects *effects = &subject->plan->findings.effects;
    const struct latput_buffer *from = &inputs->buffers[number];
    const double cycles = subject->plan->profile.cycles;

    for (unsigned i = 0; i < inputs->buffer_count; i++) {
        struct latput_path path = {.feeds = {{from->member, inputs->buffers[i].member}},
                                   1,
                                   .is_throughput_loop = from->is_state && i == number};
        bool is_real = path.is_throughput_loop;
        if (!(effects->depends_on[number] >> i & 1))
            continue;
        if (!is_real && !effects->overruns_on_reuse && cycles < LATPUT_UNOVERLAPPED_CYCLES &&
            *trial < 2 * LATPUT_MAX_PATHS && can_feed(subject, from, &inputs->buffers[i]) &&
            latput_begin_timed_trial(subject, (*trial)++, LATPUT_LONG_RUN_CYCLES) &&
            !latput_try_chain(subject, &path, &is_real))
            return false;
        if (is_real && !add_path(subject, path))
            return false;
        latput_trial_end(subject->frames.activity);
    }
    return true;
}

static bool can_feed_itself(const struct latput_subject *subject)
{
    const struct latput_signature *signature = subject->job->signature;
    const struct latput_body *body = subject->job->target.body;
    bool can = body && body->is_plain && subject->plan->path_count == 1 &&
               signature->argument_count < LATPUT_MAX_PATHS &&
               subject->plan->paths->link.from.file == LATPUT_VECTOR &&
               subject->plan->call.convention.result_count == 1;

    for (size_t i = 0; can && i < signature->argument_count; i++)
        can = signature->members[i].type->size == signature->result->size &&
              signature->members[i].type->fields->kind == signature->result->fields->kind;
    return can;
}

/* A core may pass a sum to the next addition sooner than to a link. */
static bool add_chains_of_reals(struct latput_subject *subject)
{
    for (unsigned i = 0; i < subject->job->signature->argument_count; i++)
        if (subject->plan->paths->arguments >> i & 1 &&
            !add_path(subject, (struct latput_path){.feeds = {{LATPUT_RESULT, i}}, 1}))
            return false;
    return true;
}

bool latput_find_paths(struct latput_subject *subject)
{
    const struct latput_function_job *job = subject->job;
    const struct latput_convention *convention = &subject->plan->call.convention;
    const struct latput_effects *effects = &subject->plan->findings.effects;
    struct latput_path path = {{{LATPUT_MEMORY}}, .arguments = linked_arguments(subject)};
    unsigned trial = 0;

    if (job->inputs->feed_count > 0) {
        struct latput_path given = {.feed_count = job->inputs->feed_count};
        memcpy(given.feeds, job->inputs->feeds, given.feed_count * sizeof *given.feeds);
        return add_path(subject, given);
    }
    for (unsigned i = 0; i < job->inputs->buffer_count; i++) {
        /* Whatever a call writes in a state, the next call finds there as in a plain loop. */
        bool is_own_chain = job->inputs->buffers[i].is_state && effects->depends_on[i] >> i & 1;
        path.word.buffer = i;
        if (effects->written >> i & 1 && !job->inputs->buffers[i].is_scratch &&
            (!add_real_chains(subject, i, &trial) || (!is_own_chain && !add_links(subject, path))))
            return false;
    }
    subject->plan->may_miss_words |= job->inputs->unseen &&
                                     subject->plan->profile.cycles < LATPUT_JUDGED_CYCLES &&
                                     (effects->written || job->signature->result->size > 0);
    if (subject->plan->may_miss_words &&
        !add_path(subject, (struct latput_path){.is_fenced = true}))
        return false;
    if (job->signature->result_is_ignored || (effects->written && !effects->has_own_result))
        return true;
    path.word.buffer = LATPUT_RESULT_BUFFER;
    if (convention->result_in_memory)
        return add_links(subject, path);
    for (unsigned i = 0; i < convention->result_count; i++) {
        path.link.from = convention->results[i].place;
        if (!add_links(subject, path))
            return false;
    }
    return !can_feed_itself(subject) || add_chains_of_reals(subject);
}
