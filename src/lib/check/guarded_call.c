#include "lib/check/guarded_call.h"

#include "guard.h"
#include "lib/call/frames.h"
#include "lib/call/loop.h"
#include "lib/check/contents.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

/* Each part of an input has a stream of its own, so that fixing the values leaves the rest alone.
 */
enum stream { VALUES, EXPRESSIONS, JUNK, FIRST_BUFFER };

static uint64_t stream_of(const struct latput_guarded_call *guarded, unsigned stream)
{
    uint64_t state = guarded->seed;

    state = latput_random(&state) + guarded->number;
    state = latput_random(&state) + 4 * stream + guarded->variation;
    return latput_random(&state);
}

static const struct latput_inputs *hooks_of(const struct latput_guarded_call *guarded)
{
    return guarded->rows.evaluator.other ? guarded->rows.evaluator.other : guarded->inputs;
}

bool latput_guarded_open(struct latput_guarded_call *guarded, struct latput_error *error)
{
    const struct latput_design design = {.stores_results =
                                             guarded->call->convention.result_count > 0};
    uint64_t random = guarded->seed;

    guarded->row = guarded->row ? guarded->row : guarded->activity->row;
    if (!latput_rows_open(&guarded->rows, guarded->signature, guarded->inputs, random, error) ||
        !latput_code_buffer_open(&guarded->code, latput_arch_guard, &random, error))
        return false;
    guarded->rows.evaluator.activity = guarded->activity;
    guarded->loop =
        latput_loop_build(&guarded->code, latput_arch_guard, guarded->call, &design, error);
    return guarded->loop != NULL;
}

void latput_guarded_close(struct latput_guarded_call *guarded)
{
    latput_guarded_finish(guarded);
    guarded->activity->row_is_known = false;
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        latput_guarded_free(&guarded->buffers[i]);
    latput_code_buffer_close(&guarded->code);
    latput_rows_close(&guarded->rows);
}

void latput_guarded_adopt(struct latput_guarded_call *guarded, const struct latput_inputs *inputs)
{
    guarded->inputs = guarded->rows.inputs = inputs;
    for (size_t i = 0; i < inputs->source_count; i++)
        guarded->rows.generators[i] = latput_generator_of(&inputs->sources[i]);
}

void latput_guarded_finish(struct latput_guarded_call *guarded)
{
    void (*after)(const void *, const void *) = guarded->due_after;

    if (!after)
        return;
    guarded->due_after = NULL;
    latput_enter(guarded->activity, LATPUT_IN_AFTER);
    after(guarded->row, guarded->result);
    latput_enter(guarded->activity, LATPUT_OWN_WORK);
}

void latput_guarded_draw(struct latput_guarded_call *guarded, enum latput_variation variation,
                         size_t number)
{
    struct latput_rows *rows = &guarded->rows;

    latput_guarded_finish(guarded);
    guarded->activity->row_is_known = false;
    guarded->variation = variation;
    guarded->number = number;
    rows->random = stream_of(guarded, VALUES);
    latput_rows_seek(rows, rows->listed ? number % rows->listed : 0);
    latput_rows_draw_sources(rows, 1, guarded->row, guarded->call->row_bytes);
    guarded->activity->listed_row = rows->last_listed;
    latput_vary_row(rows, guarded->signature, variation, guarded->row, &rows->random);
}

static void place(struct latput_guarded_call *guarded, size_t number,
                  struct latput_placement placement)
{
    const struct latput_buffer *wanted = &guarded->inputs->buffers[number];
    struct latput_guarded_buffer *buffer = &guarded->buffers[number];

    /* A state is never taken back: it may own memory that has been freed since. */
    bool goes_on = wanted->is_state && guarded->is_initialized;
    latput_guarded_place(buffer, wanted,
                         wanted->is_state ? (struct latput_placement){.mark = LATPUT_USUAL_MARK}
                                          : placement);
    memcpy(goes_on ? buffer->pristine : buffer->start, goes_on ? buffer->start : buffer->pristine,
           buffer->extent.bytes);
    *latput_buffer_pointer(guarded->signature, wanted, guarded->row) =
        latput_guarded_pointer(buffer);
    struct latput_whereabouts *known = &guarded->activity->buffers[number];
    *known = (struct latput_whereabouts){
        (uintptr_t)buffer->start, (uintptr_t)latput_guarded_pointer(buffer), buffer->extent.bytes};
    memcpy(known->name, latput_buffer_name(wanted),
           strnlen(latput_buffer_name(wanted), sizeof known->name - 1));
}

static void place_all(struct latput_guarded_call *guarded)
{
    for (size_t number = 0; number < guarded->inputs->buffer_count; number++) {
        struct latput_placement placement = guarded->placements[number];
        placement.is_loose &= guarded->manner.misaligns;
        placement.mark = guarded->manner.has_noise ? placement.mark : LATPUT_USUAL_MARK;
        place(guarded, number, placement);
    }
}

static void fill(struct latput_guarded_call *guarded, size_t number, uint64_t *random)
{
    const struct latput_buffer *wanted = &guarded->inputs->buffers[number];
    const struct latput_guarded_buffer *buffer = &guarded->buffers[number];
    const struct latput_generator generator = latput_generator_of(&wanted->fill);

    latput_buffer_fill(wanted, &generator, &buffer->extent, guarded->row, buffer->pristine, random);
}

void latput_guarded_refill(struct latput_guarded_call *guarded, size_t number)
{
    fill(guarded, number, &guarded->rows.random);
}

static void choose_contents_and_place(struct latput_guarded_call *guarded, size_t number)
{
    const struct latput_contents contents = {guarded->signature, guarded->inputs, guarded->row,
                                             guarded->buffers, number};
    struct latput_placement *placement = &guarded->placements[number];
    uint64_t random = stream_of(guarded, FIRST_BUFFER + number), bits = latput_random(&random),
             varying = latput_random(&random);

    *placement = (struct latput_placement){guarded->number % 2 ? LATPUT_AT_START : LATPUT_AT_END};
    if (guarded->variation != LATPUT_AS_TIMED)
        *placement = (struct latput_placement){
            bits % 4 % 3,
            bits % 4 == LATPUT_ACROSS_PAGES || bits & 4 ? (bits >> 8) % LATPUT_MOST_SHIFT : 0,
            guarded->variation == LATPUT_EDGES && bits & 24};
    fill(guarded, number, &random);
    if (guarded->variation == LATPUT_EDGES)
        latput_vary_contents(&contents, &varying);
    placement->mark = latput_tempting_mark(&contents, &varying);
}

static bool load_buffer(struct latput_guarded_call *guarded, size_t number,
                        struct latput_error *error)
{
    const struct latput_buffer *wanted = &guarded->inputs->buffers[number];
    struct latput_guarded_buffer *buffer = &guarded->buffers[number];
    struct latput_extent extent;

    if (!latput_extent_of(wanted, guarded->row, &extent, error))
        return false;
    guarded->loaded_bytes += extent.bytes;
    if (wanted->is_state && guarded->is_initialized) {
        if (extent.bytes != buffer->extent.bytes)
            return latput_state_varies(wanted, error);
    } else {
        buffer->extent = extent;
        if (!latput_guarded_reserve(buffer, error))
            return false;
        choose_contents_and_place(guarded, number);
    }
    if (!guarded->is_initialized || guarded->inputs->expression_count > 0)
        place(guarded, number, guarded->placements[number]);
    return true;
}

static void run_init(struct latput_guarded_call *guarded)
{
    if (!guarded->skips_init && guarded->other && guarded->inits_both)
        latput_run_hook(guarded->other->init, guarded->row, guarded->activity, LATPUT_IN_INIT);
    if (!guarded->skips_init)
        latput_run_hook(hooks_of(guarded)->init, guarded->row, guarded->activity, LATPUT_IN_INIT);
    guarded->is_initialized = true;
}

bool latput_guarded_load(struct latput_guarded_call *guarded, struct latput_error *error)
{
    struct latput_evaluator *evaluator = &guarded->rows.evaluator;

    latput_guarded_finish(guarded);
    guarded->is_evaluated = false;
    guarded->loaded_bytes = 0;
    evaluator->random = stream_of(guarded, EXPRESSIONS);
    evaluator->prefers_edges = guarded->variation == LATPUT_EDGES;
    latput_evaluate(evaluator, 0, 1, guarded->row, 1);
    for (size_t number = 0; number < guarded->inputs->buffer_count; number++) {
        if (!load_buffer(guarded, number, error))
            return false;
        latput_evaluate(evaluator, number + 1, 1, guarded->row, 1);
    }
    if (!guarded->is_initialized)
        run_init(guarded);
    return !guarded->owns_process || latput_watch_start(error);
}

void latput_guarded_initialize_again(struct latput_guarded_call *guarded)
{
    guarded->is_initialized = guarded->skips_init = false;
    guarded->rows.evaluator.known = 0;
    place_all(guarded);
    latput_evaluate_again(&guarded->rows.evaluator, LATPUT_AFTER_INIT - 1, guarded->row);
    run_init(guarded);
}

static enum latput_ending overstep(const struct latput_guarded_call *guarded,
                                   const struct latput_guarded_buffer *buffer,
                                   const unsigned char *address, bool wrote,
                                   struct latput_error *error)
{
    const struct latput_buffer *wanted = &guarded->inputs->buffers[buffer - guarded->buffers];
    const ptrdiff_t offset = address - latput_guarded_pointer(buffer);
    const char *option = wanted->is_plane ? "border= or pad="
                         : offset < 0     ? "before="
                                          : "pad= or align=";

    latput_fail(error, "%s %s '%s', at ", wrote ? "writes" : "reads",
                wanted->is_plane ? "outside plane"
                : offset < 0     ? "before the start of buffer"
                                 : "past the end of buffer",
                latput_buffer_name(wanted));
    latput_place_describe(error->text, wanted, &buffer->extent, offset);
    if ((size_t)(address - buffer->region.start) >= buffer->region.bytes)
        latput_append(error->text, sizeof error->text, ", into a guard page");
    if (!wrote)
        latput_append(error->text, sizeof error->text, " (if callers allow that, say so with %s)",
                      option);
    return LATPUT_BREACHED;
}

static enum latput_ending check_marks(const struct latput_guarded_call *guarded,
                                      struct latput_error *error)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const unsigned char *damage = latput_guarded_damage(&guarded->buffers[i]);
        if (damage)
            return overstep(guarded, &guarded->buffers[i], damage, true, error);
    }
    return LATPUT_RETURNED;
}

static void ready_row(struct latput_guarded_call *guarded)
{
    struct latput_evaluator *evaluator = &guarded->rows.evaluator;

    latput_evaluate_again(evaluator, LATPUT_AFTER_INIT - !guarded->is_evaluated, guarded->row);
    if (!guarded->is_evaluated)
        latput_evaluate(evaluator, LATPUT_AFTER_INIT, 1, guarded->row, 1);
    guarded->is_evaluated = true;
    latput_run_hook(hooks_of(guarded)->reset, guarded->row, guarded->activity, LATPUT_IN_RESET);
    /* What the set-up has written is part of the input. */
    for (size_t i = 0; guarded->inputs->reset && i < guarded->inputs->buffer_count; i++)
        if (!guarded->inputs->buffers[i].is_simple)
            memcpy(guarded->buffers[i].pristine, guarded->buffers[i].start,
                   guarded->buffers[i].extent.bytes);
}

static enum latput_ending call(struct latput_guarded_call *guarded, struct latput_watch *watch,
                               struct latput_error *error)
{
    const double start = latput_seconds();
    void *result = guarded->result;

    /* Domains with rows of other sizes share this memory. */
    memcpy(guarded->row + guarded->call->row_bytes + LATPUT_RESULT_ADDRESS, &result, sizeof result);
    watch->buffers = guarded->buffers;
    watch->buffer_count = guarded->activity->buffer_count = guarded->inputs->buffer_count;
    watch->crash = guarded->locates_faults ? &guarded->activity->crash : NULL;
    guarded->activity->crash.signal = 0;
    guarded->activity->domain = guarded->domain;
    latput_arch_guard_arm(guarded->function, &guarded->call->convention,
                          guarded->manner.has_junk ? stream_of(guarded, JUNK) | 1 : 0);
    guarded->activity->row_is_known = true;
    latput_enter(guarded->activity, guarded->phase);
    errno = 0;
    latput_watch_run(watch, guarded->loop, 1, guarded->row);
    guarded->error_number = errno;
    latput_enter(guarded->activity, LATPUT_OWN_WORK);
    guarded->seconds = latput_seconds() - start;
    guarded->signal = watch->signal;
    guarded->has_faulted = watch->signal || watch->buffer;
    guarded->due_after = watch->signal ? NULL : hooks_of(guarded)->after;
    if (watch->buffer)
        return overstep(guarded, watch->buffer, watch->address, watch->wrote, error);
    if (watch->signal == SIGPROF || watch->signal == SIGSYS) {
        latput_fail(error, watch->signal == SIGPROF ? "takes far longer than usual"
                                                    : "makes a system call");
        return LATPUT_ABANDONED;
    }
    if (watch->signal)
        latput_fail(error, "crashed (%s)", strsignal(watch->signal));
    return watch->signal ? LATPUT_CRASHED : LATPUT_RETURNED;
}

enum latput_ending latput_guarded_run(struct latput_guarded_call *guarded,
                                      struct latput_error *error)
{
    latput_guarded_finish(guarded);
    place_all(guarded);
    ready_row(guarded);
    enum latput_ending ending = call(
        guarded,
        &(struct latput_watch){.recovers = guarded->manner.recovers, guarded->manner.most_ticks},
        error);
    if (ending != LATPUT_RETURNED)
        return ending;
    const char *breach = latput_arch_guard_verdict(&guarded->warning);
    if (!breach)
        return check_marks(guarded, error);
    latput_arch_guard_recover();
    latput_fail(error, "breaks the ABI: it %s", breach);
    return LATPUT_BREACHED;
}

bool latput_guarded_run_flush(struct latput_guarded_call *guarded, struct latput_error *error)
{
    latput_guarded_finish(guarded);
    for (size_t number = 0; number < guarded->inputs->buffer_count; number++)
        place(guarded, number,
              (struct latput_placement){LATPUT_AT_END, 0, true, LATPUT_USUAL_MARK});
    ready_row(guarded);
    return call(guarded, &(struct latput_watch){.recovers = true}, error) != LATPUT_BREACHED;
}

bool latput_guarded_survives_reuse(struct latput_guarded_call *guarded)
{
    struct latput_error ignored;

    latput_guarded_finish(guarded);
    if (!latput_trial_begin(guarded->activity, guarded->failed_trials, LATPUT_SECOND_CALL_TRIAL,
                            guarded->seconds))
        return false;
    ready_row(guarded);
    bool survives =
        call(guarded, &(struct latput_watch){.recovers = true}, &ignored) != LATPUT_BREACHED &&
        check_marks(guarded, &ignored) == LATPUT_RETURNED;
    latput_trial_end(guarded->activity);
    return survives;
}

bool latput_guarded_stores(struct latput_guarded_call *guarded, size_t number)
{
    const struct latput_region *region = &guarded->buffers[number].region;
    struct latput_watch watch = {.recovers = true, .read_only = &guarded->buffers[number]};
    struct latput_error ignored;

    latput_guarded_finish(guarded);
    place_all(guarded);
    ready_row(guarded);
    mprotect(region->start, region->bytes, PROT_READ);
    call(guarded, &watch, &ignored);
    mprotect(region->start, region->bytes, PROT_READ | PROT_WRITE);
    return !watch.read_only;
}

void latput_guarded_name_input(const struct latput_guarded_call *guarded,
                               char text[LATPUT_MAX_TEXT])
{
    latput_name_input(text, guarded->signature, guarded->inputs, guarded->row,
                      guarded->activity->listed_row);
}
